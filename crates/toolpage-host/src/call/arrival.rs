//! Following a call to where it navigated, and judging it by what is there.

use std::time::Duration;

use toolpage_browser::FrameId;
use toolpage_core::{Outcome, Reply};

use super::aftermath::{undeliverable, unknown};
use super::run::{Interruption, Run};
use super::seat::Seat;
use crate::bridge::{End, Step};
use crate::page::{Found, Frame, Navigation, Stage, State};
use crate::{LoadFailure, Page};

/// How long a tab that the page asked for may take to appear.
const POPUP_LIMIT: Duration = Duration::from_secs(2);

pub(super) enum Destination {
    /// With the call that caused it.
    Frame(FrameId, Option<u64>),
    NewTab,
}

impl State {
    /// Where the page has been going since the call began.
    pub(super) fn destination(&self, seat: &Seat, found: &Found) -> Option<Destination> {
        let mark = seat.mark();
        if self.sequence == mark {
            return None;
        }
        let navigation = |id: &FrameId| {
            self.frames.get(id)?.navigation.as_ref().filter(|navigation| navigation.sequence > mark)
        };
        let has_claimed = seat.has_claimed(self);
        let own = [&self.top, found.realm.frame()].into_iter().find(|id| navigation(id).is_some());
        let form_target = || {
            self.frames
                .keys()
                .find(|id| has_claimed && navigation(id).is_some_and(|navigation| navigation.by_form))
        };
        let has_popup =
            self.popup_requested > mark || self.popups.iter().any(|(sequence, _)| *sequence > mark);
        match own.or_else(form_target) {
            Some(id) => Some(Destination::Frame(id.clone(), navigation(id)?.owner)),
            None => (has_claimed && has_popup).then_some(Destination::NewTab),
        }
    }

    /// Whether the call itself has sent a frame to another document.
    pub(super) fn is_navigating_for(&self, seat: &Seat, found: &Found) -> bool {
        matches!(self.destination(seat, found), Some(Destination::Frame(_, owner)) if owner == Some(seat.number))
    }
}

/// `reply` with another verdict. A value that the tool gave first is not lost.
fn overrule(reply: Reply, verdict: Reply) -> Reply {
    Reply {
        value: reply.value.filter(|value| !value.is_null()),
        notes: reply.notes,
        page: reply.page,
        ..verdict
    }
}

impl Run {
    pub(super) async fn follow(&mut self, seat: &Seat, found: &Found, reply: Reply) -> Reply {
        let page = self.page().clone();
        let (destination, has_moved) = {
            let state = page.state();
            if state.sequence == seat.mark() {
                return reply;
            }
            // A new frame may bring tools, as may a new route.
            let is_new = |frame: &Frame| {
                frame.permitted != Some(false)
                    && frame.navigation.as_ref().is_some_and(|navigation| navigation.sequence > seat.mark())
            };
            let has_moved = state.frames.iter().any(|(id, frame)| {
                is_new(frame)
                    || (frame.moved > seat.mark() && [&state.top, found.realm.frame()].contains(&id))
            });
            (state.destination(seat, found), has_moved)
        };
        match destination {
            Some(Destination::Frame(frame, owner)) if owner == Some(seat.number) => {
                self.arrive(&page, &frame, seat, found, reply).await
            }
            Some(Destination::NewTab) => self.follow_to_tab(seat, found, reply).await,
            Some(Destination::Frame(_, Some(_))) => reply,
            None if !has_moved => reply,
            // The verdict stands, but the reply should show the page as it has become.
            _ => {
                let _ = self.within(self.options.timing.wait, page.settle(&self.settling(None))).await;
                let has_left = page.state().is_navigating_for(seat, found);
                if has_left { Box::pin(self.follow(seat, found, reply)).await } else { reply }
            }
        }
    }

    async fn follow_to_tab(&mut self, seat: &Seat, found: &Found, reply: Reply) -> Reply {
        let page = self.page().clone();
        let is_new = |(sequence, _): &(u64, Page)| *sequence > seat.mark();
        let _ =
            self.within(POPUP_LIMIT, page.until(|state| state.popups.iter().any(is_new).then_some(()))).await;
        let popup = page.state().popups.iter().find(|popup| is_new(popup)).cloned();
        let Some((sequence, popup)) = popup else {
            return reply.noting("The page asked for a new tab, which did not open.");
        };
        let reply = self.arrive(&popup, &popup.tab().frame().clone(), seat, found, reply).await;
        if self.arrived.is_none() {
            return reply;
        }
        match page.surroundings().host.upgrade().map(|host| host.take_in(&popup)) {
            Some(Ok(())) => {
                page.own_popup(&popup);
                page.change_quietly(|state| state.popups.retain(|(other, _)| *other != sequence));
                Reply { page: Some(popup.handle().to_owned()), ..reply }
            }
            refusal => {
                self.arrived = None;
                let why = refusal.and_then(Result::err).map(|error| error.to_string()).unwrap_or_default();
                reply.noting(format!(
                    "The call opened {} in a new tab, which has no handle: {why}",
                    popup.url()
                ))
            }
        }
    }

    /// Waits for the frame's document, and for any that its scripts go on to.
    async fn load_through(&self, page: &Page, frame: &FrameId) -> Result<Option<Navigation>, Interruption> {
        let mut decisive: Option<Navigation> = None;
        let steps = async {
            while let Some(mut navigation) = page.navigation_end(frame).await {
                let current = |state: &State| {
                    state.frames.get(frame)?.navigation.clone().filter(|_| state.gone.is_none())
                };
                if navigation.stage == Stage::Committed {
                    let is_over = |now: &Navigation| now.received || now.sequence != navigation.sequence;
                    page.until(|state| current(state).is_none_or(|now| is_over(&now)).then_some(())).await;
                    navigation = current(&page.state())
                        .filter(|now| now.sequence == navigation.sequence)
                        .unwrap_or(navigation);
                    if navigation.broke_off().is_none() {
                        page.settle(&self.settling(None)).await;
                    }
                }
                let sequence = navigation.sequence;
                navigation.posted |= decisive.as_ref().is_some_and(|earlier| earlier.posted);
                // An error stands, and so does a page that goes on only to a download.
                if decisive.as_ref().is_none_or(|earlier| {
                    earlier.error_status().is_none()
                        && matches!(navigation.stage, Stage::Committed | Stage::ErrorPage)
                }) {
                    decisive = Some(navigation);
                }
                if current(&page.state()).is_none_or(|now| now.sequence == sequence) {
                    break;
                }
            }
        };
        self.within(self.options.timing.timeout, steps).await?;
        Ok(decisive)
    }

    async fn arrive(
        &mut self,
        page: &Page,
        frame: &FrameId,
        seat: &Seat,
        found: &Found,
        reply: Reply,
    ) -> Reply {
        let before = self.known_tools.clone();
        let loaded = self.load_through(page, frame).await;
        let is_new_tab = page.handle().is_empty();
        let has_document = loaded.as_ref().is_ok_and(|navigation| {
            navigation
                .as_ref()
                .is_some_and(|navigation| matches!(navigation.stage, Stage::Committed | Stage::ErrorPage))
        });
        if has_document && frame == page.tab().frame() && !page.is_closed() {
            self.arrived = Some((page.clone(), before));
        }
        if loaded.is_err() {
            page.tab().stop_loading();
        }
        let gone = page.state().gone;
        match loaded {
            _ if reply.outcome != Outcome::Done => reply,
            Err(interruption) => {
                overrule(reply, self.interrupted(interruption, "the page that the call went to did not load"))
            }
            Ok(_) if is_new_tab && page.closed_itself() => {
                reply.noting("The call opened a new tab, which has closed again, so the page gave no result.")
            }
            Ok(_) if let Some(reason) = gone => {
                overrule(reply, unknown(&format!("{reason} while the call was navigating")))
            }
            Ok(None) => reply,
            Ok(Some(navigation)) if !is_new_tab && navigation.owner != Some(seat.number) => {
                if reply.has_value() {
                    reply
                } else {
                    overrule(
                        reply,
                        unknown("another navigation replaced the call's own before it had loaded"),
                    )
                }
            }
            Ok(Some(navigation)) => self.judge_arrival(page, frame, found, &navigation, reply).await,
        }
    }

    async fn judge_arrival(
        &self,
        page: &Page,
        frame: &FrameId,
        found: &Found,
        navigation: &Navigation,
        reply: Reply,
    ) -> Reply {
        let has_value = reply.has_value();
        let failed = |error: String| Reply::ended(Outcome::Failed, error);
        let url = &navigation.url;
        if let Some(status) = navigation.error_status() {
            let answered = format!("{url} answered HTTP {status}");
            let mut verdict = if navigation.posted && status >= 500 {
                unknown(&format!("{answered} to a POST"))
            } else {
                failed(answered + ".")
            };
            if navigation.stage == Stage::Committed
                && let Some(Ok(End::Value(text))) = self.read(page, frame, found, "readText").await
                && let Some(error) = &mut verdict.error
            {
                *error += &format!(" The page says:\n{}", text.plain());
                verdict.untrusted = true;
            }
            return overrule(reply, verdict);
        }
        let is_unsent =
            navigation.requests == 0 || navigation.error.as_ref().is_some_and(|code| code.contains("CSP"));
        match navigation.failure().or_else(|| navigation.broke_off()) {
            None if has_value => reply,
            None => match self.read(page, frame, found, "readContent").await {
                None => reply
                    .noting("The call led to another origin, so none of that page's content is returned."),
                Some(Ok(End::Value(content))) => Reply { value: Some(content), untrusted: true, ..reply },
                Some(Ok(End::Undeliverable(reason))) => overrule(reply, undeliverable(&reason)),
                Some(_) => reply.noting("The new page could not be read, so there is no result."),
            },
            Some(LoadFailure::Refused(refusal)) if navigation.requests <= 1 && !has_value => {
                overrule(reply, failed(format!("the tool ran, but its request was not sent: {refusal}")))
            }
            Some(LoadFailure::Refused(refusal)) if page.handle().is_empty() => {
                reply.noting(format!("A new tab was stopped: {refusal}"))
            }
            Some(LoadFailure::Refused(_)) => reply,
            Some(_) if navigation.held_back && !has_value => overrule(
                reply,
                failed("the tool ran, but the page stopped its navigation, so nothing was sent.".to_owned()),
            ),
            Some(LoadFailure::NotAPage(status @ (204 | 205))) => {
                reply.noting(format!("The server answered HTTP {status}, so the page gave no result."))
            }
            Some(LoadFailure::NotAPage(_)) => {
                reply.noting("The server answered with a download, so the page gave no result.")
            }
            Some(_) if navigation.by_form && is_unsent && url.starts_with("http") && !has_value => {
                overrule(reply, failed("the form was filled, but the browser did not send it. The page's Content Security Policy (form-action) may forbid it.".to_owned()))
            }
            // Called off before any request, or aimed at another program, as `mailto:` is.
            Some(_)
                if is_unsent || !url.starts_with("http") =>
            {
                reply
            }
            Some(failure) => {
                overrule(reply, unknown(format!("{url} did not load: {failure}").trim_end_matches('.')))
            }
        }
    }

    /// Reads the frame's document. `None` if it is of another origin than the tool, and so must not be read.
    async fn read(
        &self,
        page: &Page,
        frame: &FrameId,
        found: &Found,
        method: &'static str,
    ) -> Option<Result<End, ()>> {
        let content = {
            let state = page.state();
            let frame = state
                .frames
                .get(frame)
                .filter(|frame| frame.origin == found.tool.origin && frame.origin != "null")?;
            frame.realm.as_ref().map(|realm| page.tab().invoke(realm, method, Vec::new()))
        };
        let step =
            async { Step::decode(self.within(self.options.timing.timeout, content?).await.ok()?.ok()?) };
        Some(step.await.map(|step| step.end).ok_or(()))
    }
}
