//! The order of a call's steps: find the tool, check the input, get permission, run it, see what came of it.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use toolpage_core::text::{clip, closest, counted, quote};
use toolpage_core::{Outcome, Reply, Tool, Tools, limits};

use super::exchange::Exchanged;
use super::person::{DEFINITION_CHANGED, void};
use super::seat::Seat;
use super::{Call, Calls, Ending, Input, Progress};
use crate::bridge::End;
use crate::log::Entry;
use crate::page::{Found, Settling};
use crate::{Approval, CallOptions, Conclusion, Page};

/// A tool that was not run because its definition had just changed is looked up again, this many times in all.
const LOOKUPS: usize = 4;
const MOST_NAMES_SHOWN: usize = 20;

pub(super) struct Run {
    pub call: Call,
    calls: Option<Arc<Calls>>,
    /// Its number within the host, unless too many calls are in flight.
    number: Option<u64>,
    pub name: String,
    pub input: Input,
    /// The origin that the caller meant, taken before any reply can tell it of another.
    meant_site: Arc<str>,
    pub known_tools: Tools,
    pub options: CallOptions,
    pub deadline: Instant,
    pub questions: u32,
    pub approved_by: Option<String>,
    pub notes: Vec<String>,
    pub arrived: Option<(Page, Tools)>,
}

pub(super) fn invalid(error: impl Into<String>) -> Reply {
    Reply::ended(Outcome::Invalid, error)
}

impl Run {
    pub fn new(call: Call, name: &str, input: Input, options: CallOptions, meant_site: Arc<str>) -> Self {
        let calls = call.page().surroundings().calls.upgrade();
        if let Some(watcher) = calls.as_ref().and_then(|calls| calls.watcher.as_ref()) {
            watcher.call_started(&call, name, &input.value(None).unwrap_or_default());
        }
        Self {
            number: calls.as_ref().and_then(|calls| calls.admit(&call)),
            meant_site,
            known_tools: call.page().current_tools(),
            calls,
            call,
            name: name.to_owned(),
            input,
            options,
            deadline: Instant::now() + options.timing.timeout,
            questions: 0,
            approved_by: None,
            notes: Vec::new(),
            arrived: None,
        }
    }

    pub fn page(&self) -> &Page {
        self.call.page()
    }

    /// Moves a call that has not ended between running and waiting.
    pub fn progress(&self, progress: Progress) {
        self.call.0.progress.send_replace(progress);
        if let Some(watcher) = self.calls.as_ref().and_then(|calls| calls.watcher.as_ref()) {
            watcher.question_changed(&self.call);
        }
    }

    /// Runs the call. This is the only place where one ends.
    pub async fn finish(mut self) {
        let mut reply = self.attempt().await.unwrap_or_else(|reply| reply);
        self.page().touch();
        reply.notes.splice(..0, self.notes.drain(..));
        if let Some(calls) = &self.calls {
            if let Err(error) = self.record(calls, reply.outcome) {
                reply.notes.push(format!("This call could not be written to the log: {error}."));
            }
            let bytes = reply.value.as_ref().map_or(0, |value| value.size())
                + reply.error.as_ref().map_or(0, String::len);
            calls.retire(&self.call, bytes);
            let conclusion = Conclusion { reply: &reply, approved_by: self.approved_by.as_deref() };
            calls.watcher.iter().for_each(|watcher| watcher.call_ended(&self.call, conclusion));
        }
        self.call.0.progress.send_replace(Progress::Ended(Box::new(Ending { reply, arrived: self.arrived })));
    }

    fn record(&self, calls: &Calls, outcome: Outcome) -> std::io::Result<()> {
        let Some(log) = &calls.log else { return Ok(()) };
        let tool = self.call.tool().map(|tool| &**tool);
        log.record(Entry {
            call: self.call.id(),
            origin: tool.map_or(&*self.meant_site, |tool| &tool.origin),
            name: &self.name,
            tool,
            input: self.input.value(tool).map(std::borrow::Cow::into_owned).unwrap_or_default(),
            approved_by: self.approved_by.as_deref(),
            outcome,
        })
    }

    async fn attempt(&mut self) -> Result<Reply, Reply> {
        let too_many = || {
            invalid(format!(
                "{} calls are in flight, which is the limit. Wait for one to end.",
                limits::CALLS_IN_FLIGHT
            ))
        };
        let number = self.number.ok_or_else(too_many)?;
        match self.page().watched().cloned() {
            // Boxed, so that a call in a tab does not carry the room for this one's fetches.
            Some(watched) => Box::pin(self.run_from_files(&watched)).await,
            None => self.run_in_tab(number).await,
        }
    }

    async fn run_in_tab(&mut self, number: u64) -> Result<Reply, Reply> {
        for _ in 0..LOOKUPS {
            let mut found = self.before_start(self.find()).await??;
            let mut input = self.checked(&found.tool)?;
            self.permit(&found, &input).await?;
            let seat = self.before_start(Seat::take(self.page().clone(), number, &found)).await?;
            // The call that had the form before this one may have changed the page.
            if seat.had_to_wait {
                let again = self.before_start(self.find()).await??;
                if again.tool != found.tool || (self.questions > 0 && again.document != found.document) {
                    self.allow_another_lookup()?;
                    continue;
                }
                (input, found) = (self.checked(&again.tool)?, again);
            }
            match self.exchange(&seat, &found, &input).await {
                Exchanged::Replied(step) if matches!(step.end, End::Stale) => self.allow_another_lookup()?,
                exchanged => {
                    let mut reply = self.conclude(&seat, &found, exchanged).await;
                    let has_page_text = reply.value.is_some() || reply.outcome == Outcome::Failed;
                    reply.untrusted |= has_page_text && found.tool.annotations.untrusted_content_hint;
                    self.notes.extend(seat.notes());
                    return Ok(reply);
                }
            }
        }
        Err(invalid(format!(
            "the definition of {} keeps changing, so it was not run. List the tools again.",
            self.name
        )))
    }

    pub fn checked(&self, tool: &Arc<Tool>) -> Result<toolpage_core::Json, Reply> {
        let _ = self.call.0.tool.set(tool.clone());
        self.input.check(tool).map_err(|error| invalid(error.to_string()))
    }

    /// What a person approved was one definition, so their approval does not pass to the next.
    pub fn allow_another_lookup(&self) -> Result<(), Reply> {
        let was_asked = self.options.approval == Approval::Ask && self.questions > 0;
        if was_asked { Err(void(DEFINITION_CHANGED)) } else { Ok(()) }
    }

    /// Waits for `work` unless the call is cancelled or runs out of time.
    pub async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Result<T, Interruption> {
        tokio::select! {
            biased;
            () = self.call.0.cancel.cancelled() => Err(Interruption::Cancelled),
            result = work => Ok(result),
            () = sleep_until(self.deadline.min(Instant::now() + limit)) => Err(Interruption::Deadline),
        }
    }

    async fn before_start<T>(&self, work: impl Future<Output = T>) -> Result<T, Reply> {
        self.within(self.options.timing.timeout, work).await.map_err(|interruption| match interruption {
            Interruption::Cancelled => super::person::denied("it was cancelled before it started"),
            Interruption::Deadline => {
                invalid("the page was still busy at the deadline, so the tool did not run. Call again.")
            }
        })
    }

    pub fn settling<'a>(&self, wanted: Option<&'a str>) -> Settling<'a> {
        Settling { wait: self.options.timing.wait, limit: self.deadline, wanted, expects_tools: true }
    }

    async fn find(&self) -> Result<Found, Reply> {
        let page = self.page();
        let is_ready = {
            let state = page.state();
            state.settled == Some(state.top().document)
                && !state.top().is_navigating()
                && state.catalog().by_name.contains_key(&self.name)
        };
        if !is_ready {
            page.navigation_end(page.tab().frame()).await;
            // Stopping just short of the deadline leaves time to say that the tool is missing.
            let limit = self.deadline - self.options.timing.timeout / 20;
            page.settle(&Settling { limit, ..self.settling(Some(&self.name)) }).await;
        }
        page.check_open().map_err(|error| invalid(error.to_string()))?;
        {
            let state = page.state();
            let site = &state.top().address_origin;
            if *site != self.meant_site {
                let meant = &self.meant_site;
                return Err(invalid(format!(
                    "the page has moved from {meant} to {site}, so the tool did not run. Call again only if you mean it for that site."
                )));
            }
            if state.dialog.is_some() {
                return Err(invalid(
                    "the page is paused at a dialog that waits for a person, so the tool did not run. Call again once that is answered.",
                ));
            }
            if let Some(found) = state.catalog().by_name.get(&self.name) {
                return Ok(found.clone());
            }
        }
        Err(self.no_such_tool().await)
    }

    pub async fn no_such_tool(&self) -> Reply {
        let tools = self.page().current_tools();
        let names = || tools.iter().map(|tool| &*tool.name);
        let in_frame = names().find(|name| name.split_once('~').is_some_and(|(own, _)| own == self.name));
        let hint =
            in_frame.or_else(|| closest(&self.name, names())).map(|name| format!(" Did you mean {name}?"));
        let shown = names().take(MOST_NAMES_SHOWN).collect::<Vec<_>>().join(", ");
        let has = match tools.len() {
            0 => String::new(),
            1..=MOST_NAMES_SHOWN => format!(" It has: {shown}."),
            count => format!(" It has {}, starting with: {shown}.", counted(count, "tool")),
        };
        let mut reply = invalid(format!(
            "the page has no tool {}.{}{has}",
            quote(&clip(&self.name, 160)),
            hint.unwrap_or_default()
        ));
        reply.notes = self.page().why_short(&tools).await;
        reply
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Interruption {
    Cancelled,
    Deadline,
}
