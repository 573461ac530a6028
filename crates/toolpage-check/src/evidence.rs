//! All that was seen of a site. Rules read this, and do no I/O of their own.

use std::sync::Arc;

use serde::Deserialize;
use toolpage_core::Tool;
use toolpage_host::{Discovery, FrameAudit};

use crate::probed::Probe;
use crate::seen::Seen;

/// A place in a page or a script.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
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
    /// Its frames that answered, the top one first.
    pub frames: Vec<FrameEvidence>,
}

/// One frame of a page.
#[derive(Debug, Clone)]
pub struct FrameEvidence {
    /// What the browser says of it. Its `claim` has become `seen`.
    pub audit: FrameAudit,
    /// What it says of itself.
    pub seen: Seen,
}

/// A page that could not be checked.
#[derive(Debug, Clone, Default)]
pub struct FailedPage {
    /// Its address.
    pub url: String,
    /// Why, as the end of a sentence.
    pub reason: String,
    /// The server says that there is no such page.
    pub is_missing: bool,
    /// A page that links to it.
    pub linked_from: Option<String>,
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
    /// The pages that could not be checked.
    pub failures: Vec<FailedPage>,
    /// With `--probe`, what the read-only tools did.
    pub probes: Vec<Probe>,
    /// When it was gathered, in seconds since 1970.
    pub time: u64,
}

impl Evidence {
    /// Of one page, now.
    pub fn of_page(page: PageEvidence) -> Self {
        let time = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self { pages: vec![page], time, ..Self::default() }
    }
}
