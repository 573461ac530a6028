//! Searching a site's pages in one language.

mod excerpt;
pub mod index;
mod query;
mod rank;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::Input;
use crate::language::{Linguist, best_match};
use crate::pages::{store, url_of};
use crate::words::{Analyzer, fold, words};
use crate::{Files, Request, Stop, item, marked};
use index::Index;

/// The largest `limit` of a search.
pub const MOST_RESULTS: usize = 50;
/// The longest query, in characters.
const LONGEST_QUERY: usize = 1000;

/// Twice the longest part that `build` writes, unless one link is most of it.
const LONGEST_EXCERPTED: usize = 64 << 10;

/// What a result gains for what only its text can show.
const TOGETHER_GAIN: f32 = 0.5;
const PHRASE_GAIN: f32 = 0.6;
const TITLE_GAIN: f32 = 0.8;

/// Where a site's index is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The folder of the index and the pages' text.
    pub folder: String,
    /// The site's languages, with the fallback first.
    pub languages: Vec<Language>,
}

/// A language that has an index.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Language {
    /// Its primary tag.
    pub tag: String,
    /// Its stemmer, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stemmer: Option<Stemmer>,
}

/// A language's stemmer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stemmer {
    /// Its name to the [linked](crate::language::Linked) linguist.
    pub name: String,
    /// The same as WebAssembly, for a page.
    pub file: String,
}

/// Folded words with a space on both sides of each, so that one such text can be looked for in another.
fn phrase(text: &str, linguist: &dyn Linguist) -> String {
    let mut phrase = " ".to_owned();
    for word in words(&fold(text, linguist)) {
        phrase.extend([word.text, " "]);
    }
    phrase
}

pub(crate) fn run(
    plan: &Plan,
    request: Request<'_>,
    input: &Input<'_>,
    files: &Files,
    linguist: &dyn Linguist,
) -> Result<String, Stop> {
    let query = input.text("query").unwrap_or_default();
    if query.chars().count() > LONGEST_QUERY {
        return Err(Stop::Input(format!("query is over {LONGEST_QUERY} characters. Give a few words.")));
    }
    if query.trim().is_empty() {
        return Err(Stop::Input("query is empty. Give the words to look for.".to_owned()));
    }
    let asked = input.text("language").unwrap_or(request.page_language);
    let place = best_match(asked, plan.languages.iter().map(|language| &*language.tag)).unwrap_or(0);
    let language = plan.languages.get(place).ok_or(Stop::Damaged)?;
    let stemmer = language.stemmer.as_ref();
    let module = stemmer.filter(|_| linguist.loads_stemmers()).map(|stemmer| stemmer.file.clone());
    files.require(module.into_iter().chain([Index::table_file(&plan.folder, &language.tag)]))?;

    let name = stemmer.map(|stemmer| if linguist.loads_stemmers() { &*stemmer.file } else { &*stemmer.name });
    let analyzer = Analyzer { linguist, stemmer: name };
    let clauses = query::clauses(query, analyzer);
    let index = Index::open(&plan.folder, &language.tag, files)?;
    let terms = clauses.iter().flat_map(|clause| &clause.terms).map(|term| (term, false));
    let prefixes = clauses.iter().flat_map(|clause| &clause.prefix).map(|prefix| (prefix, true));
    files.require(terms.chain(prefixes).flat_map(|(term, is_prefix)| index.files_of(term, is_prefix)))?;

    let mut hits = rank::rank(&clauses, &index)?;
    let total = hits.len();
    hits.truncate(input.count("limit").min(MOST_RESULTS));
    files.require(hits.iter().map(|hit| store::file_of(&plan.folder, hit.page, hit.part)))?;

    let asked = phrase(query, linguist);
    let mut items = Vec::new();
    for hit in hits {
        let page = store::get(&plan.folder, hit.page, hit.part, files)?;
        let text = marked::plain(&page.text[..page.text.floor_char_boundary(LONGEST_EXCERPTED)]);
        // The title is shown beside the excerpt already.
        let text = text
            .strip_prefix(page.title)
            .filter(|rest| rest.starts_with('\n'))
            .map_or(&*text, str::trim_start);
        let (at, together) = excerpt::best_place(text, &clauses, analyzer);
        let title = phrase(page.title, linguist);
        let mut gain = 1.0;
        if title.contains(&asked) {
            gain += TITLE_GAIN * asked.len() as f32 / title.len() as f32;
        }
        if clauses.len() > 1 {
            let is_quoted = title.contains(&asked) || phrase(text, linguist).contains(&asked);
            gain += if is_quoted { TOGETHER_GAIN + PHRASE_GAIN } else { TOGETHER_GAIN * together * together };
        }
        let url = url_of(request.root, page.path);
        let excerpt = excerpt::around(text, at);
        items.push((hit.score * gain, item([("url", &url), ("title", page.title), ("excerpt", &excerpt)])));
    }
    items.sort_by(|a, b| b.0.total_cmp(&a.0));

    let items = items.into_iter().map(|(_, item)| item).collect::<Vec<_>>().join(",");
    Ok(format!(r#"{{"total":{total},"language":{},"items":[{items}]}}"#, Value::from(&*language.tag)))
}
