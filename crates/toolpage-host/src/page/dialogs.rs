//! Whose a dialog is, and whether it waits for a person or is dismissed.

use toolpage_browser::DialogKind;
use toolpage_core::QuestionKind;
use toolpage_core::text::{clip, quote};

use super::{Page, Running, Stage, State};

const LONGEST_DIALOG: usize = 2_000;

#[derive(Clone, PartialEq)]
pub(crate) struct Dialog {
    /// The call that puts it to a person. Without one, it is on screen for the person to answer.
    pub owner: Option<u64>,
    /// The call itself opened it, as opposed to merely running at the time.
    pub is_claimed: bool,
    pub asks: QuestionKind,
}

impl Page {
    pub(super) fn meet_dialog(&self, state: &mut State, kind: DialogKind, message: &str, default: &str) {
        let claimant = state.dialog_claim.take();
        let owner = claimant
            .or_else(|| state.running.keys().next_back().copied())
            .filter(|number| state.running.contains_key(number));
        // After a call has gone to another origin, the words are that site's.
        let has_left = |call: &Running| {
            state.frames.get(call.realm.frame()).is_none_or(|frame| frame.origin != call.origin)
        };
        let is_foreign = owner.and_then(|number| state.running.get(&number)).is_some_and(has_left);
        let shown = |words| if is_foreign { String::new() } else { clip(words, LONGEST_DIALOG).into_owned() };
        let (message, default) = (shown(message), shown(default));
        let note = match kind {
            DialogKind::Alert => format!("An alert was dismissed: {}", quote(&message)),
            DialogKind::BeforeUnload => {
                "The page asked whether to leave (beforeunload). That was dismissed, so it stayed.".to_owned()
            }
            DialogKind::Confirm | DialogKind::Prompt => {
                format!("A question from the page was dismissed: {}", quote(&message))
            }
        };
        let call = owner.and_then(|number| state.running.get_mut(&number));
        let is_question = matches!(kind, DialogKind::Confirm | DialogKind::Prompt);
        let waits =
            call.as_ref().map_or(self.0.surroundings.is_watched, |call| is_question && call.attending);
        if waits {
            let asks = if kind == DialogKind::Prompt {
                QuestionKind::Prompt { message, default }
            } else {
                QuestionKind::Confirm { message }
            };
            state.dialog = Some(Dialog { is_claimed: claimant.is_some(), owner, asks });
            return;
        }
        self.tab().answer_dialog(None);
        if let Some(call) = call {
            call.note(&note);
        }
        if kind == DialogKind::BeforeUnload {
            let navigations = state.frames.values_mut().filter_map(|frame| frame.navigation.as_mut());
            for navigation in
                navigations.filter(|navigation| navigation.is_under_way() && navigation.requests == 0)
            {
                (navigation.stage, navigation.held_back) = (Stage::Abandoned, true);
            }
        }
    }
}
