//! What came of calling a read-only tool.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use toolpage_core::Reply;
use toolpage_host::Write;

use crate::evidence::Registered;

/// The calls of one definition, on the first page that has it.
#[derive(Debug, Clone)]
pub struct Probe {
    /// That page.
    pub page: String,
    /// The tool.
    pub registered: Registered,
    /// Why it was not called, as the end of a sentence.
    pub skipped: Option<String>,
    /// In the order that they were made.
    pub calls: Vec<ProbeCall>,
    /// The requests that were blocked meanwhile.
    pub writes: Vec<BlockedWrite>,
    /// What else it did.
    pub effects: Effects,
    /// It left its document, or opened another.
    pub navigates: bool,
    /// It ran on after its call had been cancelled.
    pub ignores_signal: bool,
}

/// One call.
#[derive(Debug, Clone)]
pub struct ProbeCall {
    /// What the tool was given.
    pub input: Value,
    /// That fits its schema. Otherwise it lacks something required.
    pub is_valid: bool,
    /// How it ended. A very large value is left out.
    pub reply: Reply,
    /// The characters of the value, as a model would get it.
    pub length: usize,
    /// How long it took.
    pub duration: Duration,
}

/// A request that was not sent.
#[derive(Debug, Clone)]
pub struct BlockedWrite {
    /// Its method and address.
    pub write: Write,
    /// It came again when the calls were made again, and the page does not make it unprompted.
    pub is_the_tools: bool,
}

/// What the page says that it did, beside making requests.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Effects {
    /// The entries that changed, such as `cookie cart`.
    pub stored: Vec<String>,
    /// The WebSockets on which it tried to send.
    pub sockets: Vec<String>,
}
