//! A fresh page for each case, in one browser, and calls on it with nobody there to ask.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use serde_json::Value;
use toolpage_core::names::own_name;
use toolpage_core::{Answer, Reply, Runtime, Tool, Tools};
use toolpage_host::{Approval, CallOptions, Callers, Error, Host, Page, Target, Timing};

use crate::normalise::{PENDING_FORM, awaits_submit};
use crate::suite::ExpectedCall;

/// Where cases run.
#[derive(Clone)]
pub struct Stage {
    /// The owner of the browser. Shutting it down ends every case.
    pub host: Host,
    /// The page that each case starts from.
    pub target: Target,
    /// How long loading and calls may take.
    pub timing: Timing,
    /// The person who started the run has approved its calls.
    pub is_approved: bool,
    /// Cases use the browser's profile, with its logins, in place of cookies and storage of their own.
    pub shares_profile: bool,
}

/// One case's page, and the tabs that its calls have opened. Dropping it closes them.
pub struct Visit {
    stage: Stage,
    host: Host,
    page: Page,
    earlier: Vec<Page>,
    runtime: Runtime,
}

/// What becomes of a form that is for a person to submit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Submit {
    /// It is submitted if that has been approved, and otherwise left filled.
    IfApproved,
    /// It is left filled, unless the policy has a standing approval for it.
    Never,
}

impl ExpectedCall {
    /// A call that is expected to leave its form pending does so even in an approved run.
    pub fn submit(&self) -> Submit {
        let is_pending = self.result.as_ref().is_some_and(|result| result.singles_out(PENDING_FORM));
        if is_pending { Submit::Never } else { Submit::IfApproved }
    }
}

/// Runs `work`, at most `jobs` at a time, and yields each result with its index as it ends.
pub fn side_by_side<T>(
    work: impl IntoIterator<Item = impl Future<Output = T>>,
    jobs: NonZeroUsize,
) -> impl Stream<Item = (usize, T)> {
    let numbered = work.into_iter().enumerate().map(|(index, job)| async move { (index, job.await) });
    stream::iter(numbered).buffer_unordered(jobs.get())
}

impl Stage {
    /// Opens the page anew, and waits until it has settled.
    pub async fn visit(&self) -> Result<Visit, Error> {
        let host = if self.shares_profile { self.host.clone() } else { self.host.apart(Callers::One) };
        let page = host.open(&self.target, self.timing).await?;
        let runtime = page.listing().await?.runtime;
        Ok(Visit { stage: self.clone(), host, page, earlier: Vec::new(), runtime })
    }
}

impl Visit {
    /// The page that calls go to: the last tab that a call opened, or else the first.
    pub fn page(&self) -> &Page {
        &self.page
    }

    /// Its tools, once it has settled.
    pub async fn tools(&self) -> Result<Tools, Error> {
        Ok(self.page.tools(self.stage.timing).await?.tools)
    }

    /// Waits for a tool that may come late, or with the next document. Suites know nothing of frame suffixes,
    /// so a name that the top frame lacks also finds the tool of the one frame that has it.
    pub async fn tool(&self, name: &str, patience: Duration) -> Option<Arc<Tool>> {
        let appeared = async {
            let mut tools = self.page.current_tools();
            loop {
                let mut framed = tools.iter().filter(|tool| own_name(&tool.name) == name);
                let only = framed.next().filter(|_| framed.next().is_none());
                match tools.iter().find(|tool| tool.name == name).or(only) {
                    Some(tool) => return Some(tool.clone()),
                    None if self.runtime == Runtime::Static || self.page.is_closed() => return None,
                    None => tools = self.page.tools_other_than(&tools).await,
                }
            }
        };
        tokio::time::timeout(patience, appeared).await.ok().flatten()
    }

    /// Makes a call under the host's policy. The reply is `pending` only for a form that was left filled.
    pub async fn call(&mut self, name: &str, input: Value, submit: Submit) -> Reply {
        let is_held = submit == Submit::Never
            && self.page.current_tools().iter().any(|tool| tool.name == name && tool.waits_for_submit());
        // Only a host that may ask fills a form without submitting it.
        let approval = if self.stage.is_approved && !is_held { Approval::Given } else { Approval::Ask };
        let call = self.page.start(name, input.into(), CallOptions { timing: self.stage.timing, approval });
        call.moved_on(0).await;
        while let Some(question) = call.question().filter(|_| !awaits_submit(&call.status())) {
            let reason = match question.asks.is_before_the_tool() {
                true => {
                    "it needs a person's approval. Add --yes to approve the suite's calls, or --allow-tool ORIGIN=TOOL"
                }
                false => "the run has no --yes",
            };
            call.answer(question.number, Answer::Deny { reason: reason.to_owned() });
            call.moved_on(question.number).await;
        }
        let reply = call.reply();
        if let Some(tab) = reply.page.as_deref().and_then(|handle| self.host.page(Some(handle)).ok()) {
            self.earlier.push(std::mem::replace(&mut self.page, tab));
        }
        reply
    }

    /// Closes its pages, after the requests that its calls left under way.
    pub async fn leave(self) {
        self.page.finish_requests(self.stage.timing.wait).await;
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.earlier.iter().chain([&self.page]).for_each(Page::close);
    }
}
