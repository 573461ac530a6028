//! All that was seen of a site. Rules read this, and do no I/O of their own.

use std::sync::Arc;

use toolpage_core::Tool;
use toolpage_host::Discovery;

/// A place in a page or a script.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// The page or script.
    pub url: String,
    /// From 1.
    pub line: Option<u32>,
    /// From 1, in UTF-16 units.
    pub column: Option<u32>,
}

/// A tool, and where its `registerTool` call or its form is.
#[derive(Debug, Clone)]
pub struct Registered {
    /// The tool.
    pub tool: Arc<Tool>,
    /// Its place, or its page's address where that is not known.
    pub place: Place,
}

/// One page after it has settled.
#[derive(Debug, Clone, Default)]
pub struct PageEvidence {
    /// Its address.
    pub url: String,
    /// Its tools, in all frames.
    pub tools: Vec<Registered>,
    /// The addresses of the manifests that it links to.
    pub manifests: Vec<String>,
}

/// Everything that one run looked at.
#[derive(Debug, Default)]
pub struct Evidence {
    /// The pages, with the one that was named first.
    pub pages: Vec<PageEvidence>,
    /// What the site claims.
    pub discovery: Option<Discovery>,
    /// Every page of the site was visited, as far as can be known.
    pub is_whole_site: bool,
}
