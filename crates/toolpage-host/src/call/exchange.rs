//! The time that a call spends in the page: from handing it over to the first thing that ends it.

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};
use toolpage_browser::{Realm, Sent};
use toolpage_core::{Answer, Json, QuestionKind, Reply};

use super::person::{Addresses, Asking, addresses, denied, void};
use super::run::{Interruption, Run};
use crate::bridge::{End, Step};
use crate::page::{Dialog, Found, Running, State};
use crate::{Approval, BrowserError, Page};

/// A page that cannot take an abort within this time is in a loop.
const ABORT_LIMIT: Duration = Duration::from_millis(500);
/// It gets this much longer where stopping it would cost another call, or the page itself.
const STUCK_LIMIT: Duration = Duration::from_secs(5);

/// A call's place in the page. A form has one, because two calls would fill it at once.
pub(super) struct Seat {
    page: Page,
    pub number: u64,
    pub had_to_wait: bool,
    /// The page's movements up to this one are not the call's.
    mark: std::sync::atomic::AtomicU64,
}

impl Seat {
    pub async fn take(page: Page, number: u64, found: &Found) -> Self {
        let form = found.tool.form.as_ref().map(|_| found.tool.name.clone());
        let holder = |state: &State| {
            let mut holders = state.running.iter().filter(|(_, call)| call.form == form);
            form.as_ref()
                .and_then(|_| holders.next())
                .map(|(number, call)| (*number, call.awaits_submit && !call.superseded))
        };
        let mut had_to_wait = false;
        loop {
            let mark = page.change_quietly(|state| {
                holder(state).is_none().then(|| {
                    state.running.insert(
                        number,
                        Running::new(found.realm.frame().clone(), found.tool.origin.clone(), form.clone()),
                    );
                    state.sequence
                })
            });
            if let Some(mark) = mark {
                return Self { page, number, had_to_wait, mark: mark.into() };
            }
            had_to_wait = true;
            // A form that waits for a person could do so for minutes, so the later call takes it over.
            let waiting = page
                .until(|state| {
                    holder(state).map_or(Some(None), |(other, waits)| waits.then_some(Some(other)))
                })
                .await;
            page.change(|state| {
                waiting
                    .and_then(|other| state.running.get_mut(&other))
                    .into_iter()
                    .for_each(|other| other.superseded = true)
            });
        }
    }

    pub fn mark(&self) -> u64 {
        self.mark.load(std::sync::atomic::Ordering::Relaxed)
    }

    pub fn has_claimed(&self, state: &State) -> bool {
        state.running.get(&self.number).is_some_and(|call| call.claimed)
    }

    pub fn notes(&self) -> Vec<String> {
        self.page
            .change_quietly(|state| {
                state.running.get_mut(&self.number).map(|call| std::mem::take(&mut call.notes))
            })
            .unwrap_or_default()
    }

    fn set_awaits_submit(&self, awaits_submit: bool) {
        self.page.change(|state| {
            state
                .running
                .get_mut(&self.number)
                .into_iter()
                .for_each(|call| call.awaits_submit = awaits_submit)
        });
    }

    /// From here on, nobody would put a dialog of this call's to a person.
    fn stop_attending(&self) {
        let had_dialog = self.page.change_quietly(|state| {
            state.running.get_mut(&self.number).into_iter().for_each(|call| call.attending = false);
            state.dialog.take_if(|dialog| dialog.owner == Some(self.number)).is_some()
        });
        if had_dialog {
            self.page.tab().answer_dialog(None);
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let call = self.page.change_quietly(|state| {
            state.stirred = Instant::now();
            state.running.remove(&self.number)
        });
        if call.is_some_and(|call| call.form.is_some()) {
            self.page.change(|_| {});
        }
    }
}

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
                Wake::Replied(Ok(text)) => match Step::decode(text) {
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
                        seat.mark.store(page.state().sequence, std::sync::atomic::Ordering::Relaxed);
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

    /// Aborts the tool's signal, and frees the page if the tool has it stuck.
    async fn abort(&self, seat: &Seat, found: &Found) {
        let (page, tab) = (self.page(), self.page().tab());
        if page.state().is_navigating_for(seat, found) && page.state().top().is_navigating() {
            tab.stop_loading();
        }
        let mut aborted = tab.invoke(&found.realm, "abort", vec![seat.number.into()]);
        if timeout(ABORT_LIMIT, &mut aborted).await.is_ok() {
            return;
        }
        // The script that runs may be another call's, and merely slow.
        let has_company = page.state().running.values().any(|call| call.attending);
        let freeing = free(
            page.clone(),
            found.realm.clone(),
            aborted,
            if has_company { STUCK_LIMIT } else { Duration::ZERO },
        );
        if has_company { drop(tokio::spawn(freeing)) } else { freeing.await }
    }
}

/// Stops the page's running script, unless `aborted` shows within `patience` that it has ended.
async fn free(page: Page, realm: Realm, mut aborted: Sent<String>, patience: Duration) {
    let is_held_up = || page.state().dialog.is_some() || page.state().top().is_navigating();
    if timeout(patience, &mut aborted).await.is_ok() || is_held_up() {
        return;
    }
    match page.tab().interrupt(&realm) {
        Some(interrupted) => {
            let _ = timeout(ABORT_LIMIT, async { tokio::join!(interrupted, aborted) }).await;
            drop(page.tab().invoke(&realm, "recover", Vec::new()));
        }
        None if timeout(STUCK_LIMIT, aborted).await.is_err() => {
            page.end("the page was closed because it was stuck in a script, which this browser cannot stop");
        }
        None => {}
    }
}
