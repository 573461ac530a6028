//! Rules about how a page is served and embedded. Their fixtures are in `tests/check/`, since they need a browser.

group!("Pages and frames":
    frame_not_allowed,
    tools_turned_off,
    insecure_page,
    expired_trial_token,
    foreign_trial_token,
    blocked_by_csp,
    unchecked_page,
);

mod trial_token;

use crate::evidence::FrameEvidence;

fn wants_tools(frame: &FrameEvidence) -> bool {
    !frame.seen.registrations.is_empty() || frame.seen.forms.iter().any(|form| form.name.is_some())
}
