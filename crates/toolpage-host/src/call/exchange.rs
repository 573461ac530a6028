//! The time that a call spends in the page: from handing it over to the first thing that ends it.

use tokio::time::{Instant, sleep_until};
use toolpage_core::{Answer, Json, QuestionKind, Reply};

use super::person::{Addresses, Asking, addresses, denied, void};
use super::run::{Interruption, Run};
use super::seat::Seat;
use crate::bridge::{End, Step};
use crate::page::{Dialog, Found, State};
use crate::{Approval, BrowserError};

pub(super) enum Exchanged {
    Replied(Step),
    /// The tool's document went away, or the bridge gave no sensible answer.
    Lost(Option<BrowserError>),
    Interrupted(Interruption),
    /// Its form was filled, and never submitted.
    Withheld(Reply),
}

enum Wake {
    Replied(Result<String, BrowserError>),
    Answered(Answer),
    Interrupted(Interruption),
    DocumentGone,
    DialogOpened(Dialog),
    /// The person has acted in the window instead.
    SettledInWindow,
    Superseded,
}

fn is_submit(asking: Option<&Asking>) -> bool {
    asking.is_some_and(|asking| matches!(asking.asks, QuestionKind::Submit { .. }))
}

fn watch(state: &State, seat: &Seat, found: &Found, awaits_submit: bool, at_dialog: bool) -> Option<Wake> {
    let frame = state.frames.get(found.realm.frame());
    let is_there = frame
        .is_some_and(|frame| frame.document == found.document && frame.realm.as_ref() == Some(&found.realm));
    let dialog = state.dialog.as_ref().filter(|dialog| dialog.owner == Some(seat.number));
    if (awaits_submit && seat.has_claimed(state)) || (at_dialog && dialog.is_none()) {
        Some(Wake::SettledInWindow)
    } else if state.gone.is_some() || !is_there {
        Some(Wake::DocumentGone)
    } else if awaits_submit && state.running.get(&seat.number).is_some_and(|call| call.superseded) {
        Some(Wake::Superseded)
    } else {
        dialog.filter(|_| !at_dialog).cloned().map(Wake::DialogOpened)
    }
}

impl Run {
    pub(super) async fn exchange(&mut self, seat: &Seat, found: &Found, input: &Json) -> Exchanged {
        let exchanged = self.attend(seat, found, input).await;
        seat.stop_attending();
        if let Exchanged::Interrupted(_) = exchanged {
            self.abort(seat, found).await;
        }
        exchanged
    }

    async fn attend(&mut self, seat: &Seat, found: &Found, input: &Json) -> Exchanged {
        let (page, cancel) = (self.page().clone(), self.call.0.cancel.clone());
        let arguments = vec![
            seat.number.into(),
            found.own_name.as_str().into(),
            found.revision.into(),
            input.text().into(),
        ];
        let mut pending = page.tab().invoke(&found.realm, "call", arguments);
        let mut asking: Option<Asking> = None;
        // The address at which the filled form was shown, until it is submitted.
        let mut shown_at: Option<Addresses> = None;
        loop {
            let awaits_submit = is_submit(asking.as_ref());
            let (is_asking, at_dialog) = (asking.is_some(), asking.is_some() && !awaits_submit);
            let wake = tokio::select! {
                biased;
                reply = &mut pending => Wake::Replied(reply),
                wake = page.until(|state| watch(state, seat, found, awaits_submit, at_dialog)) => wake,
                () = cancel.cancelled() => Wake::Interrupted(Interruption::Cancelled),
                Some(answer) = async { Some(asking.as_mut()?.answer().await) } => Wake::Answered(answer),
                () = sleep_until(self.deadline), if !is_asking => Wake::Interrupted(Interruption::Deadline),
            };
            let asked = asking.take().map(|asking| self.stop_asking(asking));
            if awaits_submit {
                seat.set_awaits_submit(false);
            }
            let is_unsent = shown_at.is_some() && !seat.has_claimed(&page.state());
            let is_accepted = at_dialog
                && matches!(wake, Wake::SettledInWindow | Wake::Replied(_))
                && page.state().dialog_accepted;
            if page.surroundings().is_watched && (is_accepted || (awaits_submit && !is_unsent)) {
                self.approved_by = Some("window".to_owned());
            }
            let refusal = match wake {
                Wake::Replied(Ok(text)) => match Step::decode(seat.pieces(), text) {
                    Some(Step { end: End::Filled(fields), .. }) => {
                        pending = page.tab().invoke(&found.realm, "resume", vec![seat.number.into()]);
                        asking = Some(self.ask(&found.tool, input, QuestionKind::Submit { fields }));
                        shown_at = Some(addresses(&page.state(), found));
                        seat.set_awaits_submit(self.call.question().is_some());
                        continue;
                    }
                    step => return step.map_or(Exchanged::Lost(None), Exchanged::Replied),
                },
                Wake::Replied(Err(_)) | Wake::DocumentGone if awaits_submit && is_unsent => {
                    return Exchanged::Withheld(void(page.state().gone.unwrap_or("the page navigated")));
                }
                Wake::Replied(Err(error)) => return Exchanged::Lost(Some(error)),
                Wake::DocumentGone => return Exchanged::Lost(None),
                Wake::SettledInWindow => continue,
                Wake::Superseded => void("a later call filled the form again"),
                Wake::DialogOpened(_) if awaits_submit && is_unsent => void("the page opened a dialog"),
                Wake::DialogOpened(dialog)
                    if !dialog.is_claimed && self.options.approval == Approval::Given =>
                {
                    self.answer_dialog(
                        dialog.asks,
                        Answer::Deny { reason: "it did not come from the approved call".to_owned() },
                    );
                    continue;
                }
                Wake::DialogOpened(dialog) => {
                    asking = Some(self.ask(&found.tool, input, dialog.asks));
                    continue;
                }
                Wake::Interrupted(_) if awaits_submit && is_unsent => {
                    denied("it was cancelled before anyone approved it")
                }
                Wake::Interrupted(Interruption::Deadline) if page.state().dialog.is_some() => {
                    // Another call's dialog has paused the whole page.
                    let closed = page.until(|state| state.dialog.is_none().then_some(()));
                    cancel.run_until_cancelled(closed).await;
                    self.deadline = Instant::now() + self.options.timing.timeout;
                    continue;
                }
                Wake::Interrupted(interruption) => return Exchanged::Interrupted(interruption),
                Wake::Answered(answer) if awaits_submit => match self.accept(answer) {
                    Ok(_) if self.questions > 0 && shown_at != Some(addresses(&page.state(), found)) => {
                        void("the page navigated")
                    }
                    Ok(_) => {
                        seat.mark_now();
                        drop(page.tab().invoke(&found.realm, "submit", vec![seat.number.into()]));
                        continue;
                    }
                    Err(reason) => denied(&format!("{reason}, so its form was not submitted")),
                },
                Wake::Answered(answer) => {
                    asked.into_iter().for_each(|asks| self.answer_dialog(asks, answer.clone()));
                    continue;
                }
            };
            seat.stop_attending();
            self.abort(seat, found).await;
            // The person may have pressed submit in the same instant.
            if !seat.has_claimed(&page.state()) {
                return Exchanged::Withheld(refusal);
            }
        }
    }
}
