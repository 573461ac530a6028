//! Where a page has been going since a call began.

use toolpage_browser::FrameId;

use super::seat::Seat;
use crate::page::{Found, State};

pub(super) enum Destination {
    /// With the call that caused it.
    Frame(FrameId, Option<u64>),
    NewTab,
}

impl State {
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
