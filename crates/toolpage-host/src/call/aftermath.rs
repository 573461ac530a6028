//! From how a call left the page to its verdict.

use std::time::Duration;

use toolpage_core::envelope::{Envelope, reported_error};
use toolpage_core::{Json, Outcome, Reply, Tool};

use super::destination::Destination;
use super::exchange::Exchanged;
use super::person::void;
use super::run::{Interruption, Run, invalid};
use super::seat::Seat;
use crate::BrowserError;
use crate::bridge::{End, Step, milliseconds};
use crate::page::{Found, State};

/// The browser fails a command a moment before it reports the reason.
const REASON_LIMIT: Duration = Duration::from_millis(500);
/// Beyond `--wait`, for a page to answer that it has waited long enough.
const ANSWER_SLACK: Duration = Duration::from_millis(250);

pub(super) fn unknown(reason: &str) -> Reply {
    Reply::ended(
        Outcome::Unknown,
        format!("{reason}. The tool may have had its effect, so check before calling it again."),
    )
}

pub(super) fn undeliverable(reason: &str) -> Reply {
    Reply::ended(
        Outcome::Failed,
        format!("the tool did finish, but its result cannot be delivered: {reason}"),
    )
}

impl State {
    /// Why the tool's document has gone, or is about to.
    fn departure(&self, seat: &Seat, found: &Found) -> Option<&'static str> {
        let is_leaving = matches!(self.destination(seat, found), Some(Destination::Frame(..)));
        match self.frames.get(found.realm.frame()) {
            _ if self.gone.is_some() => self.gone,
            _ if is_leaving => Some("the page navigated"),
            Some(frame) if frame.realm.as_ref() == Some(&found.realm) => None,
            _ => Some("the tool's frame went away"),
        }
    }
}

impl Run {
    pub(super) fn interrupted(&self, interruption: Interruption, what: &str) -> Reply {
        unknown(&match interruption {
            Interruption::Cancelled => "the call was cancelled".to_owned(),
            Interruption::Deadline => format!("{what} within {:?} (--timeout)", self.options.timing.timeout),
        })
    }

    pub(super) async fn conclude(&mut self, seat: &Seat, found: &Found, exchanged: Exchanged) -> Reply {
        let Step { end, lingers } = match exchanged {
            Exchanged::Replied(step) => step,
            Exchanged::Withheld(reply) => return reply,
            Exchanged::Interrupted(interruption) => {
                return self.interrupted(interruption, "the tool did not answer");
            }
            Exchanged::Lost(error) => return self.lost(seat, found, error).await,
        };
        if lingers {
            self.linger(seat, found).await;
        }
        let reply = match end {
            End::Value(value) => judge(value, &found.tool),
            End::Text(text) => Reply::done(text).noting("The value is the browser's own text of the result, since the tool could only be reached through the browser. Its type and digits may differ from the tool's."),
            End::Nothing => Reply::done(Json::null()),
            End::Severed(_) if let Some(reason) = self.page().state().departure(seat, found) => unknown(&format!("{reason} before the tool's request was answered")),
            End::Threw(message) | End::Severed(message) => Reply::ended(Outcome::Failed, message),
            End::Undeliverable(reason) => undeliverable(&reason),
            End::Rejected(reason) if found.tool.form.is_none() => return invalid(format!("the browser will not run this tool: {reason}")),
            End::Rejected(reason) => return invalid(format!("the form refused the input: {reason}")),
            End::Void(reason) => return void(&format!("the form changed: {reason}")),
            End::Stale | End::Filled(_) => return unknown("the page gave an answer that makes no sense"),
        };
        let is_silent_form = found.tool.form.is_some() && !reply.has_value();
        let reply = self.follow(seat, found, reply).await;
        if is_silent_form
            && reply.outcome == Outcome::Done
            && self.arrived.is_none()
            && reply.notes.is_empty()
            && !reply.has_value()
        {
            return reply.noting("The page's own handler took the form, and the page gave no result. Whether anything was sent is up to that handler.");
        }
        reply
    }

    /// Waits for what the tool left behind, such as a navigation on a short timer.
    async fn linger(&self, seat: &Seat, found: &Found) {
        let (page, wait) = (self.page(), self.options.timing.wait);
        let aftermath =
            page.tab().invoke(&found.realm, "aftermath", vec![seat.number.into(), milliseconds(wait)]);
        let has_left =
            |state: &State| (state.gone.is_some() || state.destination(seat, found).is_some()).then_some(());
        let either = async {
            tokio::select! {
                _ = aftermath => {}
                () = page.until(has_left) => {}
            }
        };
        let _ = self.within(wait + ANSWER_SLACK, either).await;
    }

    async fn lost(&mut self, seat: &Seat, found: &Found, error: Option<BrowserError>) -> Reply {
        let page = self.page().clone();
        let reason = |state: &State| match state.frames.get(found.realm.frame()) {
            _ if state.gone.is_some() => state.gone,
            None => Some("the tool's frame went away"),
            Some(frame) if frame.document != found.document => {
                Some("the page navigated, and not because of this call,")
            }
            Some(_) => None,
        };
        let has_navigated = |state: &State| state.gone.is_none() && state.is_navigating_for(seat, found);
        if !has_navigated(&page.state()) {
            let _ = tokio::time::timeout(REASON_LIMIT, page.until(reason)).await;
        }
        if has_navigated(&page.state()) {
            return self.follow(seat, found, Reply::done(Json::null())).await;
        }
        let reason = reason(&page.state()).map(|reason| format!("{reason} before the tool answered"));
        let _ = self.within(self.options.timing.wait, page.settle(&self.settling(None))).await;
        unknown(&reason.unwrap_or_else(|| match error {
            Some(BrowserError::Refused(words)) if words.contains("terminated") => {
                "the page was stuck in a script, which was stopped".to_owned()
            }
            Some(error @ (BrowserError::Refused(_) | BrowserError::Script(_))) => error.to_string(),
            _ => "the tool's frame ended before the tool answered".to_owned(),
        }))
    }
}

pub(super) fn judge(value: Json, tool: &Tool) -> Reply {
    if let Some(error) = reported_error(&value) {
        return Reply { value: Some(value), ..Reply::ended(Outcome::Failed, error) };
    }
    let objections = tool.output_schema.as_ref().and_then(|schema| {
        let data = Envelope::open(&value)
            .map_or_else(|| value.parse().ok(), |envelope| envelope.structured_content)?;
        schema.objections(&data)
    });
    let notes = objections.map(|objections| format!("{}{objections}", Reply::MISFIT));
    Reply { notes: notes.into_iter().collect(), ..Reply::done(value) }
}
