//! From a definition to the manifest's tools, and the files that they run on.

use serde_json::{Map, Value, json};
use toolpage_core::Annotations;
use toolpage_query::language::{best_match, stemmer_of};
use toolpage_query::manifest::{Entry, Plan};
use toolpage_query::search::{self, Language, MOST_RESULTS, Stemmer};
use toolpage_query::table::{self, MOST_ITEMS};

use crate::definition::{Collection, Definition, Pages, Source, Tool};
use crate::output::{Assets, Folder};

const LOADER: &str = include_str!("../assets/loader.js");
pub const RUNTIME: &str = include_str!("../assets/runtime.js");
pub const ENGINE: &[u8] = include_bytes!("../assets/engine.bin");
/// For each: two letters, a length of four bytes, and the module.
const STEMMERS: &[u8] = include_bytes!("../assets/stemmers.bin");

const SEARCH: &str = "search_site";
const READ: &str = "read_page";
const LIST: &str = "list_pages";

fn stemmer_module(name: &str) -> Option<&'static [u8]> {
    let mut rest = STEMMERS;
    loop {
        let ([a, b, length @ ..], after) = rest.split_first_chunk::<6>()?;
        let (module, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        if name.as_bytes() == [*a, *b] {
            return Some(module);
        }
        rest = after;
    }
}

/// Adds the script that pages load, and returns its path.
pub fn loader(definition: &Definition, polyfill: &str, assets: &mut Assets) -> String {
    let Definition { site, pages, tools, .. } = definition;
    let mut settings = Map::new();
    if site.polyfill {
        settings.insert("polyfill".to_owned(), assets.add("polyfill", "js", polyfill).into());
    }
    if site.window {
        let own = [(pages.search, SEARCH), (pages.read, READ), (pages.list, LIST)];
        let defined = tools.iter().map(|tool| {
            (tool.annotations.read_only_hint && !tool.annotations.consequential_hint, &*tool.name)
        });
        settings.insert(
            "window".to_owned(),
            own.into_iter().chain(defined).filter_map(|(is_on, name)| is_on.then_some(name)).collect(),
        );
    }
    assets.add(
        "loader",
        "js",
        format!("{}({});\n", LOADER.trim_end().replace('\n', ""), Value::from(settings)),
    )
}

/// Moves the best match for the site's language to the front, where the engine looks for its fallback.
pub fn put_first<T>(items: &mut [T], language: &str, tag: impl Fn(&T) -> &str) {
    if let Some(place) = best_match(language, items.iter().map(tag)) {
        items[..=place].rotate_right(1);
    }
}

fn object(mut properties: Value, required: &[&str], languages: Option<(&[String], &str)>) -> Value {
    if let Some((languages, description)) = languages {
        properties["language"] = json!({"type": "string", "description": description, "enum": languages});
    }
    let mut schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn limit(default: usize, maximum: usize) -> Value {
    json!({"type": "integer", "description": "How many to return.", "minimum": 1, "maximum": maximum, "default": default})
}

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
        let query = json!({"type": "string", "description": "The words to look for."});
        tools.push(entry(
            SEARCH,
            "Searches the text of this site's pages. Returns the best matches, each with its url, title and an excerpt.",
            object(
                json!({"query": query, "limit": limit(10, MOST_RESULTS)}),
                &["query"],
                Some((languages, "The language to search in. Default: the page's.")),
            ),
            Plan::Search(search::Plan { folder: folder.to_owned(), languages: indexes }),
        ));
    }
    if pages.read {
        let url = json!({"type": "string", "description": "The page's path, as a search or the list of pages gives it."});
        let description = "Returns the main content of one of this site's pages, as Markdown.";
        tools.push(entry(
            READ,
            description,
            object(json!({"url": url}), &["url"], None),
            Plan::Read(folder.to_owned()),
        ));
    }
    if pages.list {
        let properties = json!({
            "prefix": {"type": "string", "description": "Only pages whose path starts with this, such as /blog/."},
            "limit": limit(100, MOST_ITEMS),
            "offset": {"type": "integer", "description": "How many to skip: the `next` of the last result.", "minimum": 0},
        });
        tools.push(entry(
            LIST,
            "Lists the url, title and language of every page, in the order of their paths.",
            object(properties, &[], Some((languages, "Only pages in this language."))),
            Plan::List(folder.to_owned()),
        ));
    }
    tools
}

fn table_plan(name: &str, collection: &Collection, language: &str, assets: &mut Assets) -> table::Plan {
    let mut rows: Vec<_> = collection.rows.iter().map(|(tag, rows)| (&**tag, &**rows)).collect();
    put_first(&mut rows, language, |(tag, _)| tag);
    if rows.is_empty() {
        rows.push(("", &[]));
    }
    let files = rows
        .iter()
        .enumerate()
        .flat_map(|(place, (_, rows))| table::write(place, rows, collection.filters.len()));
    table::Plan {
        folder: assets.add_folder(name, Folder::pack(&files.collect::<Vec<_>>())),
        filters: collection.filters.clone(),
        language: collection.language.clone(),
        languages: rows.iter().map(|(tag, _)| (*tag).to_owned()).collect(),
    }
}

/// A tool that the config defines, on a site whose language is `language`.
pub fn defined_tool(tool: &Tool, language: &str, assets: &mut Assets) -> Entry {
    // Some hosts drop names that start with a dot or an underscore.
    let name = format!("tool-{}", tool.name);
    let plan = match &tool.source {
        Source::Collection(collection) => Plan::Table(table_plan(&name, collection, language, assets)),
        Source::Document(value) => {
            let folder = Folder::pack(&[("value.bin".to_owned(), value.to_string().into())]);
            Plan::Document(format!("{}/value.bin", assets.add_folder(&name, folder)))
        }
        Source::Script(source) => Plan::Script(assets.add(&name, "js", &**source)),
    };
    Entry {
        name: tool.name.clone(),
        title: tool.title.clone(),
        description: tool.description.clone(),
        input_schema: tool.input_schema.clone(),
        annotations: json!(tool.annotations),
        plan,
    }
}
