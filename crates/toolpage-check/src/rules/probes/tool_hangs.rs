use toolpage_core::Outcome;

use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "tool-hangs",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool gave no answer to valid input within `--timeout`, or its page crashed.",
    why: "Browsers have no deadline for a call, so the agent waits until it gives up.",
    fix: "Settle the promise on every path, and put a time limit on what it waits for.",
    bad: "execute: () => new Promise((resolve) => { if (ready) resolve(data); })",
    good: "execute: () => (ready ? data : { error: 'Still loading. Try again.' })",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        if let Some(call) = probe.fair_calls().find(|call| call.reply.outcome == Outcome::Unknown) {
            let reason = call.error().split(". ").next().unwrap_or_default();
            say_of(findings, probe, format!("Given {}, {reason}.", call.given()));
        }
    }
}
