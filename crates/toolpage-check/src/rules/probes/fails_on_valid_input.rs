use toolpage_core::Outcome;
use toolpage_core::text::{clip, quote};

use super::{is_refusal, say_of};
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "fails-on-valid-input",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "A read-only tool threw, or returned `isError`, on input that fits its schema. Generated input names things that do not exist, so an error that reads as a refusal is not reported.",
    why: "The model did what the schema asked, and cannot tell what to change. Chrome does not even show it the message of an exception.",
    fix: "Handle that input, or narrow the schema. Return an error that says what to do next.",
    bad: "execute: ({ id }) => orders[id].status",
    good: "execute: ({ id }) => orders[id]?.status ?? { error: 'No such order. Call list_orders for the ids.' }",
};

/// How V8 and SpiderMonkey word a slip in the code.
const SLIPS: [&str; 10] = [
    "Cannot read propert",
    "Cannot set propert",
    "Cannot destructure",
    "is not a function",
    "is not defined",
    "is not iterable",
    "can't access",
    "is undefined",
    "Failed to execute",
    "not valid JSON",
];

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        let failed = probe
            .fair_calls()
            .filter(|call| call.reply.outcome == Outcome::Failed && call.undeliverable().is_none());
        let mut faults = failed.filter(|call| {
            SLIPS.iter().any(|slip| call.error().contains(slip)) || !is_refusal(call.error(), &call.input)
        });
        if let Some(call) = faults.next() {
            say_of(
                findings,
                probe,
                format!("Given {}, it failed with {}", call.given(), quote(&clip(call.error(), 200))),
            );
        }
    }
}
