use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unmarked-untrusted-result",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "A read-only tool returned instructions aimed at the model, or hidden characters, and has no `untrustedContentHint`.",
    why: "Without the hint, agents take the text for the site's own word, and may follow it.",
    fix: "Add `untrustedContentHint: true`, or keep other people's text out of the result.",
    bad: "annotations: { readOnlyHint: true },\nexecute: () => reviews",
    good: "annotations: { readOnlyHint: true, untrustedContentHint: true },\nexecute: () => reviews",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in
        evidence.probes.iter().filter(|probe| !probe.registered.tool.annotations.untrusted_content_hint)
    {
        if let Some(what) = probe.suspicious_text() {
            say_of(findings, probe, format!("Its result has {what}, and it lacks `untrustedContentHint`."));
        }
    }
}
