use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "undeliverable-result",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool returned something that has no JSON form, such as a `Map`, an element, a `Response` or a cycle.",
    why: "The call fails, or the agent gets `{}`.",
    fix: "Return plain objects, arrays, strings and numbers.",
    bad: "execute: () => fetch('/menu')",
    good: "execute: async () => (await fetch('/menu')).json()",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        if let Some((call, reason)) = probe.fair_calls().find_map(|call| Some((call, call.undeliverable()?)))
        {
            say_of(
                findings,
                probe,
                format!("Given {}, its result cannot be delivered: {reason}", call.given()),
            );
        }
    }
}
