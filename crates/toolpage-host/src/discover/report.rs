//! What `discover` found, in the shape that `--json` prints.

use serde::Serialize;
use toolpage_core::claims::{Claims, FormTool};

/// What one site says that it offers. All of it is the site's claim.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Discovery {
    /// The address that was looked at, after any redirects.
    pub url: String,
    /// Why the site could not be looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Its manifests, each once however many addresses it has.
    pub manifests: Vec<FoundManifest>,
    /// The form tools in the page's HTML.
    pub forms: Vec<FormTool>,
    /// What could not be read, and so may be missing here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Those of the notes that are certainly the site's fault.
    #[serde(skip)]
    pub broken: Vec<(String, Breakage)>,
}

/// What is at a manifest's address, in place of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breakage {
    /// Nothing, though the site points there.
    Missing,
    /// A page, likewise.
    Page,
    /// JSON that goes wrong on this line.
    Json(usize),
}

/// One manifest, server card or catalog.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FoundManifest {
    /// Where it was found first.
    #[serde(flatten)]
    pub location: Location,
    /// Where else the same claims are made.
    pub aliases: Vec<Location>,
    /// What it says.
    #[serde(flatten)]
    pub claims: Claims,
    /// The command that lists its tools with no browser, if any run so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

/// One address of a manifest, and how it is served there.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    /// The address, after any redirects.
    pub url: String,
    /// What led to it.
    pub found_by: FoundBy,
    /// Its `Content-Type`.
    pub media_type: Option<String>,
    /// Its `Access-Control-Allow-Origin`.
    pub cors: Option<String>,
}

/// What led to a manifest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FoundBy {
    /// It is the address that was asked about.
    Named,
    /// A `<link>` in the page.
    Link,
    /// The page's `Link` header.
    Header,
    /// It has a well-known name.
    WellKnown,
    /// An entry in a catalog.
    Catalog,
}

impl FoundBy {
    /// The same in words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Named => "as named",
            Self::Link => "by link",
            Self::Header => "by Link header",
            Self::WellKnown => "by well-known name",
            Self::Catalog => "by catalog",
        }
    }
}

impl Discovery {
    /// Whether the site claims nothing.
    pub fn is_empty(&self) -> bool {
        self.manifests.is_empty() && self.forms.is_empty()
    }
}

impl FoundManifest {
    /// Every address of it.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        std::iter::once(&self.location).chain(&self.aliases)
    }

    /// How many tools it claims, listed or not.
    pub fn tool_count(&self) -> usize {
        self.claims.tool_count.unwrap_or(self.claims.tools.len())
    }
}
