//! Reading each page once: for its content, and for what has to be inserted.

mod home;
mod inject;
#[cfg(test)]
mod properties;
mod rewrite;
mod walk;

use lol_html::Selector;
use serde::Serialize;
use toolpage_core::csp;
use toolpage_query::language::primary;
use toolpage_query::marked::ROOT;
use toolpage_query::pages::{served_path, url_of};

pub use home::Home;
pub use inject::Annotated;
pub use rewrite::{LARGEST_PAGE, Rewrite};
pub use walk::{html_files, walk};

use crate::BuildError;
use crate::content::{self, Choice, Place};
use crate::definition::Definition;
use crate::html::{Head, open, select};
use crate::index::Indexer;
use crate::output::Disk;

/// Why a page is not searched or listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum LeftOut {
    /// It only sends visitors elsewhere. It gets tools only if a script does that, which may also let them stay.
    Redirect,
    /// It is empty or part of a page, and gets no tools either.
    Fragment,
    /// It is over the limit, and gets no tools either.
    TooLarge,
    /// It asks robots not to index it.
    Noindex,
    /// It is a host's page for errors.
    ErrorPage,
    /// The config says so.
    Excluded,
}

#[derive(Default)]
pub struct Scanned {
    pub left_out: Option<LeftOut>,
    pub rewrite: Option<Rewrite>,
    pub forms: Vec<Annotated>,
    pub warnings: Vec<String>,
}

pub struct Scanner<'a> {
    disk: &'a Disk<'a>,
    definition: &'a Definition,
    loader: &'a str,
    /// That of a page which names none.
    language: &'a str,
    /// For the content, for what to ignore, and for each form.
    selectors: Vec<Option<Selector>>,
}

fn is_error_page(file: &str) -> bool {
    let name = file.strip_suffix("/index.html").or(file.strip_suffix(".html")).unwrap_or(file);
    // Each language may have its own. In any other folder it is a page about that status.
    let is_language = |folder: &str| primary(folder).len() == 2;
    matches!(
        name.split_once('/').filter(|(folder, _)| is_language(folder)).map_or(name, |(_, name)| name),
        "404" | "500"
    )
}

/// Whether a refresh to `target` only loads the page at `file` again, as a page of live scores does.
fn is_reload(target: &str, file: &str) -> bool {
    let own = url_of(ROOT.encode_utf8(&mut [0; 4]), served_path(file));
    let target = content::resolve(target, Place { file, base: None });
    target.is_some_and(|target| target.strip_suffix("index.html").unwrap_or(&target) == own)
}

/// A language tag that can be part of a file's name.
fn language_of(head: &Head<'_>) -> Option<String> {
    let is_tag =
        |tag: &String| (2..=3).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_alphabetic());
    head.language.map(primary).filter(is_tag)
}

impl<'a> Scanner<'a> {
    pub fn new(disk: &'a Disk<'a>, definition: &'a Definition, loader: &'a str, language: &'a str) -> Self {
        let ignored = Some(definition.pages.ignore.join(", ")).filter(|list| !list.is_empty());
        let forms = definition.forms.iter().map(|form| Some(form.selector.clone()));
        // The config's reader has refused any that does not parse.
        let selectors = [definition.pages.content.clone(), ignored]
            .into_iter()
            .chain(forms)
            .map(|text| text?.parse().ok());
        Self { disk, definition, loader, language, selectors: selectors.collect() }
    }

    pub fn scan(&self, file: &str, indexer: &mut Indexer<'_>) -> Result<Scanned, BuildError> {
        let Definition { site, pages, forms, .. } = self.definition;
        let Some(page) = rewrite::read(self.disk, file)? else {
            return Ok(Scanned { left_out: Some(LeftOut::TooLarge), ..Scanned::default() });
        };
        let (source, document) = open(&page.bytes);
        let head = Head::of(&document, &source.text);
        let reasons = [
            (head.redirect.is_some_and(|target| !is_reload(target, file)), LeftOut::Redirect),
            (
                source.text.trim().is_empty() || !document.is_whole && served_path(file) == file,
                LeftOut::Fragment,
            ),
            (head.is_noindex, LeftOut::Noindex),
            (is_error_page(file), LeftOut::ErrorPage),
            (pages.exclude.is_match(file), LeftOut::Excluded),
        ];
        let mut scanned = Scanned {
            left_out: reasons.into_iter().find_map(|(holds, why)| holds.then_some(why)),
            ..Scanned::default()
        };
        let mut edits = inject::removals(&document, &source.text);
        let gets_tools = match scanned.left_out {
            Some(LeftOut::Redirect) => head.may_stay && document.is_whole,
            left_out => left_out != Some(LeftOut::Fragment),
        };
        if gets_tools {
            let matches = select(&source.text, &self.selectors);
            edits.push(inject::head_tags(&document, &head, file, site, self.loader));
            scanned.forms = inject::annotate_forms(&document, file, forms, &matches[2..], &mut edits)?;
            let obstacles = head.security_policies.iter().flat_map(|policy| csp::obstacles(policy, None));
            scanned.warnings.extend(obstacles.map(|obstacle| obstacle.to_string()));
            if scanned.left_out.is_none() && pages.has_tools() {
                let choice = Choice { content: &matches[0], ignored: &matches[1] };
                let content = content::extract(&document, &head, &choice, Place { file, base: head.base });
                let language = language_of(&head).unwrap_or_else(|| primary(self.language));
                indexer.add(served_path(file).to_owned(), &language, &head.title, content);
            }
            scanned.warnings.extend(source.has_errors.then(|| {
                let encoding = source.encoding.name();
                format!("Some bytes are not {encoding}, so their words cannot be found. Declare the true encoding with <meta charset>.")
            }));
        }
        scanned.rewrite = Rewrite::new(file, &page, source.encode(edits));
        Ok(scanned)
    }
}
