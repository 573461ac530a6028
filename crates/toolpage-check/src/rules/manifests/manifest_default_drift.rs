use super::compare::report_drift;
use crate::evidence::Evidence;
use crate::schema::difference::Aspect;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "manifest-default-drift",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A manifest gives a parameter a default that no page gives it.",
    why: "An agent leaves the parameter out, and gets something other than it expects with no error.",
    fix: "Give both the same default. If it depends on the page, say so in the description instead.",
    bad: r#"// Manifest: "locale": { "default": "en" }
locale: { default: 'ca' }"#,
    good: r#"// Manifest: "locale": { "default": "ca" }
locale: { default: 'ca' }"#,
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    report_drift(evidence, &[Aspect::Default], findings);
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let by_default = |locale: &str| taking(json!({"locale": {"default": locale}}));
    let mut evidence = claiming(json!([by_default("en")]), [by_default("ca")]);
    check(&RULE, &evidence, &[r#"The default of "locale" is "en" in the manifest and "ca" on the page."#]);
    evidence.pages.push(page("/en/", [by_default("en")]));
    check(&RULE, &evidence, &[]);
}
