//! Rules about how scripts register tools. Their fixtures are in `tests/check/`, since they need a browser.

mod exposed_action;
mod late_tool;
mod loose_exposure;
mod misnamed_member;
mod misplaced_hint;
mod older_api;
mod options_as_signal;
mod refused_registration;
mod tool_churn;
mod tool_on_window;
mod unknown_event;
mod unknown_hint;

pub const GROUP: crate::Group = crate::Group {
    title: "Registration",
    rules: &[
        &refused_registration::RULE,
        &older_api::RULE,
        &misplaced_hint::RULE,
        &unknown_hint::RULE,
        &misnamed_member::RULE,
        &options_as_signal::RULE,
        &loose_exposure::RULE,
        &exposed_action::RULE,
        &tool_on_window::RULE,
        &late_tool::RULE,
        &tool_churn::RULE,
        &unknown_event::RULE,
    ],
};

use crate::evidence::PageEvidence;
use crate::seen::Registration;
use crate::{Draft, Findings};

const HINTS: [&str; 3] = ["readOnlyHint", "untrustedContentHint", "consequentialHint"];

fn accepted(page: &PageEvidence) -> impl Iterator<Item = &Registration> {
    page.frames.iter().flat_map(|frame| &frame.seen.registrations).filter(|each| each.refusal.is_none())
}

fn say_of<'a>(
    findings: &'a mut Findings<'_>,
    registration: &Registration,
    message: impl Into<String>,
) -> &'a mut Draft {
    let finding = findings.say(message).at(&registration.place);
    if registration.name.is_empty() { finding } else { finding.tool(&registration.name) }
}

impl Registration {
    fn has(&self, member: &str) -> bool {
        self.members.iter().any(|name| name == member)
    }

    fn hint(&self, hint: &str) -> Option<&str> {
        self.hints.iter().find(|(name, _)| name == hint).map(|(_, value)| &**value)
    }

    fn may_change_state(&self) -> bool {
        self.hint("readOnlyHint") != Some("true") || self.hint("consequentialHint") == Some("true")
    }
}
