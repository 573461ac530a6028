use toolpage_core::text::quote;

use super::{accepted, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "tool-on-window",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A tool that is not read-only has also been put on `window`, as its definition, its `execute` or a function of its name. What a classic script merely declares at its top level is not reported.",
    why: "An agent that evaluates scripts can run it there, past the hints and the approval that a call through WebMCP gets.",
    fix: "Keep such tools in a module's scope. Put only read-only ones on `window`.",
    bad: "window.tools = { checkout: checkout.execute };",
    good: "window.tools = { search: search.execute };",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for registration in accepted(page).filter(|registration| registration.may_change_state()) {
        if let Some(path) = &registration.global {
            say_of(
                findings,
                registration,
                format!("It is not read-only, and any script can run it through {}.", quote(path)),
            );
        }
    }
}
