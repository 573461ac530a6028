use super::{accepted, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "options-as-signal",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Page(check),
    what: "A tool's `execute` uses its second parameter as an `AbortSignal`. This is read from the function's source.",
    why: "That parameter is an object that holds the signal. Its `aborted` is always undefined, and `fetch` throws when given it as a signal.",
    fix: "Take the signal out of it: `execute(input, { signal })`.",
    bad: "execute: (input, signal) => fetch(url, { signal })",
    good: "execute: (input, { signal }) => fetch(url, { signal })",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for registration in accepted(page).filter(|registration| registration.mistakes_signal) {
        say_of(findings, registration, "`execute` takes its options object for a signal.");
    }
}
