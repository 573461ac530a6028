//! Being told of all that happens on a host.

use serde_json::Value;
use toolpage_core::Reply;

use crate::{Call, Page, Target};

/// Hears of a [watched](crate::Host::watched) host's pages and calls. It is called in their path, so it must
/// neither block nor call into the host.
pub trait Watcher: Send + Sync {
    /// A page has been given its handle. One that a call opened has no `target`.
    fn page_opened(&self, page: &Page, target: Option<&Target>);

    /// A script logged an error, or threw one that nothing caught.
    fn page_erred(&self, page: &Page, text: &str, is_uncaught: bool);

    /// A call has been made, of a tool that need not exist.
    fn call_started(&self, call: &Call, tool: &str, input: &Value);

    /// It has begun or ceased to wait for a person.
    fn question_changed(&self, call: &Call);

    /// It is about to end.
    fn call_ended(&self, call: &Call, conclusion: Conclusion<'_>);
}

/// How a call ended.
#[derive(Debug, Clone, Copy)]
pub struct Conclusion<'a> {
    /// Without the page's news.
    pub reply: &'a Reply,
    /// Who last approved it.
    pub approved_by: Option<&'a str>,
}
