use serde::de::IgnoredAny;

use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "json-string-result",
    severity: Severity::Note,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "A read-only tool returned a string that holds a JSON object or array.",
    why: "The browser turns results into JSON itself, so some agents get this one encoded twice, full of backslashes.",
    fix: "Return the object.",
    bad: "execute: () => JSON.stringify(cart)",
    good: "execute: () => cart",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    let is_json =
        |text: String| text.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(&text).is_ok();
    for probe in evidence
        .probes
        .iter()
        .filter(|probe| probe.results().any(|(_, value)| value.string().is_some_and(is_json)))
    {
        say_of(findings, probe, "It returns JSON inside a string.");
    }
}
