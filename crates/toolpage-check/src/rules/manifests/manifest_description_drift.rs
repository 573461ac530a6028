use super::compare::report_drift;
use crate::evidence::Evidence;
use crate::schema::difference::Aspect;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "manifest-description-drift",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A manifest describes a tool or a parameter in other words than the page does. Translations and \
        absent descriptions are allowed.",
    why: "One of the two is probably out of date, and an agent plans by the manifest before it loads the \
        page.",
    fix: "Copy the page's text to the manifest, or generate both from one source.",
    bad: r#"// Manifest: "description": "Returns the lunch menu."
description: 'Returns the dinner menu.'"#,
    good: r#"// Manifest: "description": "Returns the dinner menu."
description: 'Returns the dinner menu.'"#,
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    report_drift(evidence, &[Aspect::Wording], findings);
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let said =
        |description: &str| claiming(json!([{"name": "get_menu", "description": description}]), [json!({})]);
    check(
        &RULE,
        &said("Returns the wines."),
        &[
            r#"The description is "Returns the wines." in the manifest and "Returns the dishes on the menu." on the page."#,
        ],
    );
    for description in ["", "returns the dishes on the menu", "Devuelve los platos del menú."] {
        check(&RULE, &said(description), &[]);
    }
    let italian = in_language("it", page("/it/", [json!({"description": "Mostra i piatti."})]));
    check(&RULE, &Evidence { pages: vec![italian], ..said("Returns the dishes.") }, &[]);
}
