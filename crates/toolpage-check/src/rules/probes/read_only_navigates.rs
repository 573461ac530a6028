use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "read-only-navigates",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool loaded another document, or opened a tab. A change of address within the document is not reported.",
    why: "The visitor loses the page and what they had typed, and the agent loses its tools, with nobody having been asked.",
    fix: "Return the address instead, or remove `readOnlyHint`.",
    bad: "execute: ({ id }) => { location.href = '/orders/' + id; }",
    good: "execute: ({ id }) => ({ url: '/orders/' + id })",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in evidence.probes.iter().filter(|probe| probe.navigates) {
        say_of(findings, probe, "It is marked read-only, and navigates.");
    }
}
