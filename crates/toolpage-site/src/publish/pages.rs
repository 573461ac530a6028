//! `search_site`, `read_page` and `list_pages`.

use serde_json::json;
use toolpage_core::Annotations;
use toolpage_query::language::stemmer_of;
use toolpage_query::manifest::{Entry, Plan};
use toolpage_query::search::{self, Language, MOST_RESULTS, Stemmer};
use toolpage_query::table::MOST_ITEMS;

use super::code::stemmer_module;
use crate::definition::Pages;
use crate::output::Assets;
use crate::schema::{limit, object, offset};

/// The tools over the pages themselves, whose files are in `folder`.
pub fn page_tools(pages: &Pages, folder: &str, languages: &[String], assets: &mut Assets) -> Vec<Entry> {
    let hints = Annotations {
        read_only_hint: true,
        untrusted_content_hint: pages.untrusted,
        ..Annotations::default()
    };
    let entry = |name: &str, description: &str, input_schema, plan| Entry {
        name: name.to_owned(),
        title: String::new(),
        description: description.to_owned(),
        input_schema,
        annotations: json!(hints),
        plan,
    };
    let language = |description| json!({"type": "string", "description": description, "enum": languages});
    let mut tools = Vec::new();
    if pages.search {
        let mut stemmer = |tag: &str| {
            let name = stemmer_of(tag)?;
            Some(Stemmer {
                name: name.to_owned(),
                file: assets.add(&format!("stemmer-{name}"), "bin", stemmer_module(name)?),
            })
        };
        let indexes =
            languages.iter().map(|tag| Language { tag: tag.clone(), stemmer: stemmer(tag) }).collect();
        let language = language("The language to search in. Default: the page's.");
        let query = json!({"type": "string", "description": "The words to look for."});
        tools.push(entry(
            Pages::SEARCH,
            "Searches the text of this site's pages. Returns the best matches, each with its url, title and an excerpt.",
            object(
                json!({"query": query, "limit": limit(10, MOST_RESULTS), "language": language}),
                &["query"],
            ),
            Plan::Search(search::Plan { folder: folder.to_owned(), languages: indexes }),
        ));
    }
    if pages.read {
        let url = json!({"type": "string", "description": "The page's path, as a search or the list of pages gives it."});
        let description = "Returns the main content of one of this site's pages, as Markdown.";
        tools.push(entry(
            Pages::READ,
            description,
            object(json!({"url": url}), &["url"]),
            Plan::Read(folder.to_owned()),
        ));
    }
    if pages.list {
        let properties = json!({
            "prefix": {"type": "string", "description": "Only pages whose path starts with this, such as /blog/."},
            "limit": limit(100, MOST_ITEMS),
            "offset": offset(),
            "language": language("Only pages in this language."),
        });
        tools.push(entry(
            Pages::LIST,
            "Lists the url, title and language of every page, in the order of their paths.",
            object(properties, &[]),
            Plan::List(folder.to_owned()),
        ));
    }
    tools
}
