//! Rules about how a page is served and embedded. Their fixtures are in `tests/check/`, since they need a browser.

mod blocked_by_csp;
mod expired_trial_token;
mod foreign_trial_token;
mod frame_not_allowed;
mod insecure_page;
mod tools_turned_off;
mod unchecked_page;

pub const GROUP: crate::Group = crate::Group {
    title: "Pages and frames",
    rules: &[
        &frame_not_allowed::RULE,
        &tools_turned_off::RULE,
        &insecure_page::RULE,
        &expired_trial_token::RULE,
        &foreign_trial_token::RULE,
        &blocked_by_csp::RULE,
        &unchecked_page::RULE,
    ],
};

mod trial_token;

use crate::evidence::FrameEvidence;

fn wants_tools(frame: &FrameEvidence) -> bool {
    !frame.seen.registrations.is_empty() || frame.seen.forms.iter().any(|form| form.name.is_some())
}
