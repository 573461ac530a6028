//! The manifest that `build` writes. A page registers its tools from it, and so does a host with no browser.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{search, table};

/// The version of the manifest and of every file that it names.
pub const FORMAT: u64 = 1;
/// Where the manifest is, from the site's root.
pub const WELL_KNOWN: &str = ".well-known/webmcp.json";
/// The copy that pages link to, since some hosts drop dot-folders.
pub const LINKED: &str = "toolpage/manifest.json";

/// What a site offers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The site's name.
    pub name: String,
    /// What the site is.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Its tools.
    pub tools: Vec<Entry>,
    /// Marks the manifest as ours.
    pub toolpage: Header,
}

/// What it takes to run a manifest's tools.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// See [`FORMAT`].
    pub format: u64,
    /// The site's root, relative to this manifest. Every other name is relative to that.
    pub root: String,
    /// The path that the site is served under, if its config says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The script that runs data tools in a page.
    pub runtime: String,
    /// This crate as WebAssembly, for that script.
    pub engine: String,
}

/// One tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// A name for people, or empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// What it does.
    pub description: String,
    /// What it takes. A form has none here, since the browser derives it.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub input_schema: Value,
    /// WebMCP's hints.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub annotations: Value,
    /// How it runs.
    #[serde(rename = "toolpage")]
    pub plan: Plan,
}

/// How a tool runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Plan {
    /// Searches the pages.
    Search(search::Plan),
    /// Gives one page from this folder.
    Read(String),
    /// Lists the pages in this folder.
    List(String),
    /// Filters a collection.
    Table(table::Plan),
    /// Gives this file's JSON.
    Document(String),
    /// Calls the default export of this module.
    Script(String),
    /// Is a form on this page, among others perhaps.
    Form(String),
}

impl Plan {
    /// Whether [`run`](crate::run) can do it, with no browser.
    pub fn is_data(&self) -> bool {
        !matches!(self, Self::Script(_) | Self::Form(_))
    }

    /// What the names of its files are made from.
    pub(crate) fn names(&self) -> Vec<&str> {
        match self {
            Self::Search(plan) => {
                plan.languages.iter().map(|language| &*language.tag).chain([&*plan.folder]).collect()
            }
            Self::Table(table::Plan { folder: name, .. })
            | Self::Read(name)
            | Self::List(name)
            | Self::Document(name) => vec![name],
            Self::Script(_) | Self::Form(_) => Vec::new(),
        }
    }
}

/// The format version of a manifest that `build` wrote, and `None` for any other JSON.
pub fn format_of(manifest: &Value) -> Option<u64> {
    manifest.get("toolpage")?.get("format")?.as_u64()
}
