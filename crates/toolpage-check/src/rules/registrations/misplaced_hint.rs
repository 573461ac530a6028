use super::{HINTS, accepted, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "misplaced-hint",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A hint such as `readOnlyHint` is a member of the tool itself, and not of its `annotations`.",
    why: "The browser ignores it there. An agent then asks before a harmless tool, or does not ask before a consequential one.",
    fix: "Move it into `annotations`.",
    bad: "registerTool({ name, description, execute, readOnlyHint: true });",
    good: "registerTool({ name, description, execute, annotations: { readOnlyHint: true } });",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for registration in accepted(page) {
        for hint in
            HINTS.into_iter().filter(|hint| registration.has(hint) && registration.hint(hint).is_none())
        {
            say_of(
                findings,
                registration,
                format!("`{hint}` is outside `annotations`, where it has no effect."),
            );
        }
    }
}
