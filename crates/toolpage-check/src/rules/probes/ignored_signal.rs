use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "ignored-signal",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "A read-only tool ran on after its call was cancelled. Only tools that take 300 ms or more are tried.",
    why: "Its work and its requests go on when nobody wants the result.",
    fix: "Pass `signal` to `fetch` and to whatever else it waits for.",
    bad: "execute: (input) => fetch(url)",
    good: "execute: (input, { signal }) => fetch(url, { signal })",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in evidence.probes.iter().filter(|probe| probe.ignores_signal) {
        say_of(findings, probe, "It ran on after its signal was aborted.");
    }
}
