//! A page's tools, in the shape that `tools --json` prints.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Schema;

/// A page's tools: those of the top frame first, then by name.
pub type Tools = Arc<[Arc<Tool>]>;

/// One tool. Only `origin` and the name's frame suffix come from the browser; the rest is the page's claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    /// The name to call it by: `name~SUFFIX` in a subframe.
    pub name: String,
    /// A name for people, or empty.
    pub title: String,
    /// What it does.
    pub description: String,
    /// How the page made it.
    pub kind: Kind,
    /// The origin of the frame that registered it.
    pub origin: String,
    /// What it takes. In JSON, an unusable one has a `schemaProblem` beside it.
    #[serde(flatten, with = "crate::schema::flagged")]
    pub input_schema: Schema,
    /// What it returns, where the page says.
    pub output_schema: Option<Schema>,
    /// The page's hints.
    pub annotations: Annotations,
    /// Present when `kind` is [`Kind::Form`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
}

impl Tool {
    /// Whether a call fills a form and leaves the submitting to a person.
    pub fn waits_for_submit(&self) -> bool {
        self.form.as_ref().is_some_and(|form| !form.submits_itself)
    }

    /// A word or two for each thing that a caller should know before calling.
    pub fn traits(&self) -> Vec<&'static str> {
        let hints = &self.annotations;
        let traits = [
            (hints.read_only_hint, "read-only"),
            (hints.consequential_hint, "consequential"),
            (hints.untrusted_content_hint, "untrusted content"),
            (hints.debugging, "debugging"),
            (self.kind == Kind::Form, "form"),
            (self.waits_for_submit(), "a person submits"),
            (self.input_schema.problem().is_some(), "unusable schema, input is not checked"),
        ];
        traits.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect()
    }
}

/// How a tool was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// With `registerTool`.
    Script,
    /// From an annotated form.
    Form,
    /// By `toolpage build`, and it runs from the site's files with no browser.
    Data,
}

/// What is particular to a form tool.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    /// It has `toolautosubmit`.
    pub submits_itself: bool,
    /// The names of its password fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passwords: Vec<String>,
}

/// WebMCP's hints.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Annotations {
    /// It changes nothing.
    pub read_only_hint: bool,
    /// Its results hold text that the site's authors did not write.
    pub untrusted_content_hint: bool,
    /// It does something that is costly or hard to undo.
    pub consequential_hint: bool,
    /// It is meant for the site's developers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub debugging: bool,
}

/// Which `modelContext` a page has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    /// The browser's own.
    Native,
    /// Toolpage's polyfill.
    Polyfill,
    /// None: the host runs the site's data tools itself.
    Static,
}

/// A page and its tools at one moment.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listing {
    /// The page's handle, if it stays open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// Its address.
    pub url: String,
    /// Which `modelContext` it has.
    pub runtime: Runtime,
    /// Its tools.
    pub tools: Tools,
    /// The shapes from earlier drafts of WebMCP that the page uses, and `own polyfill` if it brings one.
    #[serde(default, rename = "olderShapes", skip_serializing_if = "Vec::is_empty")]
    pub older_shapes: Vec<String>,
    /// Why the list is empty or may be short, and which schemas are unusable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}
