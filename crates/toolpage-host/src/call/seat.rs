//! A call's entry among those that are in a page.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::time::Instant;

use crate::Page;
use crate::bridge::Pieces;
use crate::page::{Found, Running, State};

/// A call's place in the page. A form has one, because two calls would fill it at once.
pub(super) struct Seat {
    page: Page,
    pub number: u64,
    pub had_to_wait: bool,
    /// The page's movements up to this one are not the call's.
    mark: AtomicU64,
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
                        Running::new(found.realm.clone(), found.tool.origin.clone(), form.clone()),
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
        self.mark.load(Ordering::Relaxed)
    }

    /// Disowns the page's movements so far, as after a wait for a person.
    pub fn mark_now(&self) {
        self.mark.store(self.page.state().sequence, Ordering::Relaxed);
    }

    pub fn has_claimed(&self, state: &State) -> bool {
        state.running.get(&self.number).is_some_and(|call| call.claimed)
    }

    fn take_out<T: Default>(&self, part: impl FnOnce(&mut Running) -> &mut T) -> T {
        self.page
            .change_quietly(|state| state.running.get_mut(&self.number).map(part).map(std::mem::take))
            .unwrap_or_default()
    }

    pub fn notes(&self) -> Vec<String> {
        self.take_out(|call| &mut call.notes)
    }

    pub fn pieces(&self) -> Pieces {
        self.take_out(|call| &mut call.pieces)
    }

    pub fn set_awaits_submit(&self, awaits_submit: bool) {
        self.page.change(|state| {
            state
                .running
                .get_mut(&self.number)
                .into_iter()
                .for_each(|call| call.awaits_submit = awaits_submit)
        });
    }

    /// From here on, nobody would put a dialog of this call's to a person.
    pub fn stop_attending(&self) {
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
