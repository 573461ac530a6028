//! Rules about how scripts register tools. Their fixtures are in `tests/check/`, since they need a browser.

group!("Registration":
    refused_registration,
    older_api,
    misplaced_hint,
    unknown_hint,
    misnamed_member,
    options_as_signal,
    loose_exposure,
    exposed_action,
    tool_on_window,
    late_tool,
    tool_churn,
    unknown_event,
);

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
