//! A site's tools as its config and sources define them: all that `build` publishes beside the pages.

use serde_json::Value;
use toolpage_core::Annotations;
use toolpage_query::table::{Filter, Row};

/// What `build` works from. The default is that of a site with no config.
#[derive(Debug, Default)]
pub struct Definition {
    pub site: Site,
    pub pages: Pages,
    pub tools: Vec<Tool>,
    pub forms: Vec<Form>,
    /// What the author should know, and what does not stop the build.
    pub warnings: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Site {
    pub name: Option<String>,
    pub description: String,
    pub language: Option<String>,
    /// Starts and ends with `/`.
    pub base: Option<String>,
    /// Further places for the manifest, as clean relative paths.
    pub aliases: Vec<String>,
    pub origin_trial: Option<String>,
    /// Pages get the polyfill where the browser has no API.
    pub polyfill: bool,
    /// Read-only tools are also functions on `window.toolpage`.
    pub window: bool,
}

/// The three tools over the pages themselves.
#[derive(Debug)]
pub struct Pages {
    pub search: bool,
    pub read: bool,
    pub list: bool,
    /// Files that stay out of all three, by their paths from the site's root.
    pub exclude: globset::GlobSet,
    /// A selector for the main content.
    pub content: Option<String>,
    /// Selectors for what is not content.
    pub ignore: Vec<String>,
    /// The pages hold text that visitors wrote.
    pub untrusted: bool,
}

impl Pages {
    pub const SEARCH: &str = "search_site";
    pub const READ: &str = "read_page";
    pub const LIST: &str = "list_pages";

    /// The name of each that is on, with the key that switches it off.
    pub fn tools(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let all = [
            (self.search, Self::SEARCH, "search"),
            (self.read, Self::READ, "read"),
            (self.list, Self::LIST, "list"),
        ];
        all.into_iter().filter_map(|(is_on, name, switch)| is_on.then_some((name, switch)))
    }

    pub fn has_tools(&self) -> bool {
        self.tools().next().is_some()
    }
}

impl Default for Pages {
    fn default() -> Self {
        Self {
            search: true,
            read: true,
            list: true,
            exclude: globset::GlobSet::empty(),
            content: None,
            ignore: Vec::new(),
            untrusted: false,
        }
    }
}

#[derive(Debug)]
pub struct Tool {
    pub name: String,
    pub title: String,
    pub description: String,
    /// Complete: for a collection it has `limit`, with its default, and `offset`.
    pub input_schema: Value,
    pub annotations: Annotations,
    pub source: Source,
}

#[derive(Debug)]
pub enum Source {
    Collection(Collection),
    Document(Value),
    /// The text of an ES module.
    Script(String),
}

/// Records that are sorted, joined, and cut down to what is published.
#[derive(Debug)]
pub struct Collection {
    pub filters: Vec<Filter>,
    /// The parameter whose default is the page's language. It is not among the filters.
    pub language: Option<String>,
    /// The rows for each value of that parameter. Without one there is a single entry, with an empty name.
    pub rows: Vec<(String, Vec<Row>)>,
    /// The fields that reach the output, whether returned or only filtered on.
    pub published: Vec<String>,
    pub records: usize,
    pub drafts: usize,
}

#[derive(Debug)]
pub struct Form {
    pub name: String,
    pub selector: String,
    pub description: String,
    pub submits_itself: bool,
    /// Descriptions of its controls, by their names.
    pub params: Vec<(String, String)>,
}
