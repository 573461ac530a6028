use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "read-only-writes",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool sent a write request each time that it was called. A POST that may be a query or analytics is left to `read-only-may-write`.",
    why: "Agents call a read-only tool without asking anyone, and call it again when unsure.",
    fix: "Remove `readOnlyHint`, or take the write out of the tool.",
    bad: "annotations: { readOnlyHint: true },\nexecute: () => fetch('/cart', { method: 'POST' })",
    good: "execute: () => fetch('/cart', { method: 'POST' })",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        for blocked in probe.writes.iter().filter(|blocked| blocked.is_certain(probe)) {
            say_of(
                findings,
                probe,
                format!(
                    "It is marked read-only, and tried to send {}. That was blocked.",
                    blocked.called(probe)
                ),
            );
        }
    }
}
