use super::{HUGE, say_of};
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "huge-result",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool returned more than 20,000 characters when given only what it requires.",
    why: "Clients cut such a result or refuse it, so the model sees a part of it at best.",
    fix: "Return a page of results by default, with a way to ask for the next.",
    bad: "execute: () => document.body.innerHTML",
    good: "execute: ({ offset = 0 }) => ({ text: text.slice(offset, offset + 1500), next: offset + 1500 })",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    let limit = HUGE.max(findings.budgets.result);
    for probe in &evidence.probes {
        // The later calls may have asked for that much.
        if let Some(call) = probe.fair_calls().next().filter(|call| call.length > limit) {
            say_of(
                findings,
                probe,
                format!("Given {}, it returned {} characters.", call.given(), call.length),
            );
        }
    }
}
