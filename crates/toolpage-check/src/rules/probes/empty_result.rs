use toolpage_core::envelope::Envelope;

use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "empty-result",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool returned nothing: no value, `null`, an empty string or an MCP result with no content.",
    why: "Its result is all that a read-only tool is for. The model cannot tell an empty one from a failure.",
    fix: "Return the data, or say that there is none.",
    bad: "execute: ({ id }) => { show(find(id)); }",
    good: "execute: ({ id }) => find(id) ?? { error: 'No such item.' }",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        let is_empty = |value: &toolpage_core::Json| {
            value.is_null()
                || value.text() == "\"\""
                || Envelope::open(value).is_some_and(|envelope| {
                    envelope.content.is_empty() && envelope.structured_content.is_none()
                })
        };
        if let Some((call, _)) = probe.results().find(|(_, value)| is_empty(value)) {
            say_of(findings, probe, format!("Given {}, it returned nothing.", call.given()));
        }
    }
}
