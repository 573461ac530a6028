//! What a build tells its author.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use toolpage_query::manifest::Entry;

use crate::definition::{Source, Tool};
use crate::{Error, LeftOut};

/// What a build found and did.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// How many pages can be searched and read, by language.
    pub pages: BTreeMap<String, usize>,
    /// How many cannot, by reason.
    pub left_out: BTreeMap<LeftOut, usize>,
    /// The site's tools.
    pub tools: Vec<Published>,
    /// The files that were written or removed or, when only checking, would be.
    pub changed: Vec<String>,
    /// What the author should look at.
    pub warnings: Vec<String>,
}

/// A tool, and what it makes public.
#[derive(Debug, Default, Serialize)]
pub struct Published {
    /// Its name.
    pub name: String,
    /// `pages`, `collection`, `document`, `script` or `form`.
    pub source: &'static str,
    /// The fields that reach the output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// How many records do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Option<usize>,
    /// How many were held back as drafts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drafts: Option<usize>,
}

impl Published {
    /// For each of a manifest's tools, of which the config has `defined` some.
    pub(crate) fn all(entries: &[Entry], defined: &[Tool]) -> Vec<Self> {
        let sources: BTreeMap<_, _> = defined.iter().map(|tool| (&tool.name, &tool.source)).collect();
        entries.iter().map(|entry| Self::of(entry, sources.get(&entry.name).copied())).collect()
    }

    fn of(entry: &Entry, source: Option<&Source>) -> Self {
        let named = |source| Self { name: entry.name.clone(), source, ..Self::default() };
        match source {
            Some(Source::Collection(rows)) => Self {
                fields: rows.published.clone(),
                records: Some(rows.records),
                drafts: Some(rows.drafts),
                ..named("collection")
            },
            Some(Source::Document(value)) => Self {
                fields: value.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect(),
                ..named("document")
            },
            Some(Source::Script(_)) => named("script"),
            None => named(if entry.plan.is_data() { "pages" } else { "form" }),
        }
    }
}

/// Why a build stopped. Unless a file could not be written, it has changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The config, a source or a file is at fault.
    #[error(transparent)]
    Input(#[from] Error),
    /// The folder is not a built site.
    #[error("{} holds no HTML page. Run the site's generator first, and name the folder that it writes.", .0.display())]
    NoPages(PathBuf),
    /// Someone else's file is where one of ours goes.
    #[error("{} was not written by Toolpage, so it is left alone. Move or remove it, and build again.", .0.display())]
    NotOurs(PathBuf),
    /// A link is where one of our files or folders goes.
    #[error("{} is a link, and nothing is written through one. Remove it, and build again.", .0.display())]
    Link(PathBuf),
    /// A later release built the site.
    #[error("{} was built by a newer Toolpage. Upgrade, or generate the site afresh.", .0.display())]
    NewerFormat(PathBuf),
    /// A page changed between being read and being written.
    #[error("{} changed during the build. Let the generator finish, and build again.", .0.display())]
    Moving(PathBuf),
    /// A form's selector matches the wrong thing.
    #[error("in {file}, the selector of [forms.{name}] matches {problem}.")]
    Form {
        /// The tool.
        name: String,
        /// The page.
        file: String,
        /// What it matches, and the fix.
        problem: &'static str,
    },
    /// A form's selector matches nothing.
    #[error(
        "the selector of [forms.{0}] matches nothing in any page. It has to match a <form> in the built HTML."
    )]
    NoForm(String),
    /// A form has no control for a parameter.
    #[error(
        "[forms.{name}] describes {param}, and the form has no control of that name. It has: {controls}."
    )]
    NoControl {
        /// The tool.
        name: String,
        /// The parameter.
        param: String,
        /// The names that would do.
        controls: String,
    },
}
