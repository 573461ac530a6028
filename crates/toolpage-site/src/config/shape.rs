//! The shape of `toolpage.toml`. Its JSON Schema is made from these types, so their comments are for site authors.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use toolpage_query::table::{MOST_ITEMS, Match};

use crate::sources::CsvOptions;

/// The tools that `toolpage build` adds to a static site. Paths start at this file's folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
#[schemars(title = "toolpage.toml")]
pub struct Config {
    pub site: Site,
    pub pages: Pages,
    /// Sets of records, by name. Nothing in one is published until a tool lists its fields.
    pub collections: BTreeMap<String, Collection>,
    /// Tools, by name.
    pub tools: BTreeMap<String, Tool>,
    /// Forms that become tools, by the tool's name.
    pub forms: BTreeMap<String, Form>,
    pub check: super::check::Check,
}

/// The site as a whole.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Site {
    /// Its name. The default is the home page's title.
    pub name: Option<String>,
    /// What it is, for agents that have not loaded it.
    pub description: String,
    /// The language to fall back on, such as "en". The default is the home page's.
    pub language: Option<String>,
    /// The path or the URL that it is served under, such as "/docs/".
    pub base: Option<String>,
    /// Further places for the manifest, such as ".well-known/mcp.json".
    pub aliases: Vec<String>,
    /// A token for the browser's WebMCP origin trial.
    pub origin_trial: Option<String>,
    /// Load the polyfill where the browser has no WebMCP.
    pub polyfill: bool,
    /// Put read-only tools on `window.toolpage`, to try them in a console.
    pub window: bool,
}

/// The tools over the pages themselves.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Pages {
    /// Offer `search_site`. On by default.
    pub search: Option<bool>,
    /// Offer `read_page`. On by default.
    pub read: Option<bool>,
    /// Offer `list_pages`. On by default.
    pub list: Option<bool>,
    /// Files and folders to leave out of all three, as globs from the site's root.
    pub exclude: Vec<String>,
    /// A CSS selector for a page's main content.
    pub content: Option<String>,
    /// CSS selectors for what is not content.
    pub ignore: Vec<String>,
    /// The pages hold text that visitors wrote.
    pub untrusted: bool,
}

/// Records from source files.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Collection {
    /// A file, a folder or a glob: Markdown, JSON, JSON Lines, YAML, TOML, CSV or TSV.
    pub from: String,
    /// The key that holds a file's records, or "." if the file is one record.
    pub records: Option<String>,
    /// The field or fields to sort by. "-date" puts the largest first.
    pub sort: Option<Sort>,
    /// Fields that come from another collection, by the name that they get here.
    #[serde(default)]
    pub join: BTreeMap<String, Join>,
    #[serde(default)]
    pub csv: CsvOptions,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a field's name, or a list of them")]
pub enum Sort {
    One(String),
    Many(Vec<String>),
}

/// A record's partner in another collection.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Join {
    /// The other collection.
    pub from: String,
    /// Each field of this collection, with the partner's field that has to equal it.
    pub on: BTreeMap<String, String>,
    /// The partner's fields to take.
    pub fields: Vec<String>,
    /// Give a list of all partners.
    #[serde(default)]
    pub many: bool,
}

/// One tool. It has exactly one of `collection`, `data` and `script`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Tool {
    /// What it does, for the agent that has to choose it.
    pub description: String,
    /// A name for people.
    #[serde(default)]
    pub title: String,
    /// The collection whose records it returns.
    pub collection: Option<String>,
    /// The file that it returns whole.
    pub data: Option<String>,
    /// An ES module whose default export runs it.
    pub script: Option<String>,
    /// With `collection`: the fields to publish. Required.
    #[serde(default)]
    pub fields: Vec<String>,
    /// With `collection`: the parameters that filter it, by name.
    #[serde(default)]
    pub params: BTreeMap<String, Param>,
    /// With `collection`: how many records a call returns unless it says. The default is 50.
    #[schemars(range(min = 1, max = MOST_ITEMS))]
    pub limit: Option<usize>,
    /// With `script`: the JSON Schema of its input.
    pub input: Option<Map<String, Value>>,
    #[serde(default)]
    pub csv: CsvOptions,
    /// It changes nothing. The default is true, except with `script`.
    pub read_only: Option<bool>,
    /// It does something costly or hard to undo, so a person should agree first.
    #[serde(default)]
    pub consequential: bool,
    /// Its results hold text that visitors wrote.
    #[serde(default)]
    pub untrusted: bool,
}

/// A parameter that filters on a field.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { description = \"...\" }")]
pub struct Param {
    /// What it means. An example or a range is added from the data.
    pub description: Option<String>,
    /// The field that it filters on, and so publishes. The default is the parameter's name.
    pub field: Option<String>,
    /// How it compares. On a list, any member may match.
    #[serde(default, rename = "match")]
    pub matching: Match,
    /// The value for a call that gives none.
    pub default: Option<Value>,
    /// Where that value comes from instead.
    pub default_from: Option<DefaultFrom>,
    /// Every call has to give it.
    #[serde(default)]
    pub required: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DefaultFrom {
    PageLanguage,
}

/// A form in the site's pages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Form {
    /// A CSS selector for the form.
    pub selector: String,
    /// What submitting it does.
    pub description: String,
    /// Let an agent submit it, with no person pressing the button.
    #[serde(default)]
    pub autosubmit: bool,
    /// Descriptions of its controls, by their names.
    #[serde(default)]
    pub params: BTreeMap<String, String>,
}
