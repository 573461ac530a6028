use super::{accepted, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "tool-churn",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Page(check),
    what: "A tool was removed and registered again three times or more while the page settled.",
    why: "Each change has agents list the tools again, and a call that comes between the two finds no tool.",
    fix: "Register it once. In a framework's effect, keep changing values out of the dependencies, and read them through a ref.",
    bad: "useEffect(() => register({ name, description, execute }));",
    good: "useEffect(() => register({ name, description, execute: (input) => latest.current(input) }), []);",
};

/// React's strict mode and a first fetch account for two.
const CHURN: u32 = 3;

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for registration in accepted(page).filter(|registration| registration.repeats >= CHURN) {
        say_of(findings, registration, "It is removed and registered again and again while the page loads.");
    }
}
