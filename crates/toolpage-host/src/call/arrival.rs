//! Following a call to where it navigated, until that page has loaded.

use std::time::Duration;

use toolpage_browser::FrameId;
use toolpage_core::{Outcome, Reply};

use super::aftermath::unknown;
use super::destination::Destination;
use super::landing::overrule;
use super::run::{Interruption, Run};
use super::seat::Seat;
use crate::Page;
use crate::page::{Found, Frame, Navigation, Stage, State};

/// How long a tab that the page asked for may take to appear.
const POPUP_LIMIT: Duration = Duration::from_secs(2);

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
}
