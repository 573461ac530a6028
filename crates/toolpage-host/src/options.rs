//! What is fixed for a host, and what may differ from call to call.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toolpage_browser::Launch;
use toolpage_core::Policy;

use crate::{Home, Target};

/// How a host runs its pages.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The browser.
    pub launch: Launch,
    /// What the person has decided in advance.
    pub policy: Policy,
    /// Which `modelContext` pages get.
    pub runtime: RuntimeChoice,
    /// Use every page through its site's manifest, and never start a browser.
    pub no_browser: bool,
    /// How pages are named.
    pub handles: Handles,
    /// A file to append a line to for each call.
    pub log: Option<PathBuf>,
}

impl Options {
    /// Whether opening `target` takes a browser.
    pub fn needs_browser(&self, target: &Target) -> bool {
        !self.no_browser && !target.is_manifest()
    }
}

/// Which `modelContext` pages get.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuntimeChoice {
    /// The browser's own from Chromium 156 on, and otherwise the polyfill.
    #[default]
    Auto,
    /// Only the browser's own.
    Native,
    /// Always the polyfill.
    Polyfill,
}

/// How a host names its pages.
#[derive(Debug, Clone, Default)]
pub enum Handles {
    /// `@1`, `@2` and so on, within this host.
    #[default]
    Local,
    /// `@1`, `@2` and so on, never reused by any host that shares the home.
    Counted(Home),
    /// Random, for a host whose callers must not reach each other's pages.
    Unguessable,
}

/// How long things may take.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// The deadline of a call or of a page's first answer. Time spent waiting for a person does not count.
    pub timeout: Duration,
    /// How long tools may take to appear.
    pub wait: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(30), wait: Duration::from_secs(3) }
    }
}

/// How one call runs.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct CallOptions {
    /// How long it may take.
    pub timing: Timing,
    /// What happens where it needs a person.
    pub approval: Approval,
}

/// What happens where a call needs a person.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Approval {
    /// Nobody can be asked: the call is denied, and a dialog is dismissed.
    #[default]
    Unavailable,
    /// The call becomes pending until [`Call::answer`](crate::Call::answer).
    Ask,
    /// The person has approved the call already, with all that it asks.
    Given,
}
