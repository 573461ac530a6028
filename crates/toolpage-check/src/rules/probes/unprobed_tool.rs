use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unprobed-tool",
    severity: Severity::Note,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool could not be probed: no input could be made for its schema, or it did not come back when its page was loaded again.",
    why: "Nothing is known of what it does when it is called.",
    fix: "Give the schema `examples`, or probe its page alone. `toolpage test` calls it with inputs of your own.",
    bad: "code: { type: 'string', pattern: '^(?=.*[A-Z])(?=.*[0-9]).{9}$' }",
    good: "code: { type: 'string', pattern: '^(?=.*[A-Z])(?=.*[0-9]).{9}$', examples: ['ABCD12345'] }",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in evidence.probes.iter().filter(|probe| probe.calls.is_empty()) {
        if let Some(reason) = &probe.skipped {
            say_of(findings, probe, format!("It was not probed: {reason}"));
        }
    }
}
