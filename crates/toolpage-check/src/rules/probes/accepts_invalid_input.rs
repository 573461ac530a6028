use toolpage_core::Outcome;

use super::{is_refusal, say_of};
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "accepts-invalid-input",
    severity: Severity::Note,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "A read-only tool was called without a required property, and answered as if nothing were wrong.",
    why: "Browsers do not check input against the schema, so the model takes that answer for a real one.",
    fix: "Check the input in `execute`, and say what is missing. Or make the property optional.",
    bad: "execute: ({ city }) => hotels.filter((hotel) => hotel.city === city)",
    good: "execute: ({ city }) => city ? hotels.filter((hotel) => hotel.city === city) : { error: 'Give a city.' }",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in evidence.probes.iter().filter(|probe| !probe.was_hindered()) {
        for call in probe.calls.iter().filter(|call| !call.is_valid && call.reply.outcome == Outcome::Done) {
            let text = call.reply.value.as_ref().map_or("", |value| value.text());
            if !is_refusal(text, &serde_json::Value::Null)
                && !["error", ":false"].iter().any(|sign| text.to_lowercase().contains(sign))
            {
                say_of(
                    findings,
                    probe,
                    format!("Given {}, which lacks a required property, it reported no error.", call.given()),
                );
            }
        }
    }
}
