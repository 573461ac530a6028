use super::compare::report_drift;
use crate::evidence::Evidence;
use crate::schema::difference::Aspect;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "manifest-schema-drift",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A manifest gives a tool other parameters, types or allowed values than the page does. Order, and \
        what the manifest leaves unsaid, do not count.",
    why: "A call that was planned from the manifest is invalid on the page.",
    fix: "Copy the page's schema to the manifest, or generate both from one source.",
    bad: r#"// Manifest: "properties": { "q": { "type": "string" } }
properties: { query: { type: 'string' } }"#,
    good: r#"// Manifest: "properties": { "query": { "type": "string" } }
properties: { query: { type: 'string' } }"#,
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    report_drift(evidence, &[Aspect::Shape, Aspect::Values], findings);
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let live = || {
        [taking(
            json!({"size": {"type": "string", "enum": ["S", "M"]}, "count": {"type": "integer", "minimum": 1}}),
        )]
    };
    let mut claimed = taking(json!({"size": {"enum": ["S"]}, "q": {}}));
    claimed["inputSchema"]["required"] = json!(["size"]);
    check(
        &RULE,
        &claiming(json!([claimed]), live()),
        &[
            r#""count" is a parameter on the page and not in the manifest."#,
            r#""q" is a parameter in the manifest and not on the page."#,
            r#""size" is required in the manifest and optional on the page."#,
            r#"The enum of "size" is ["S"] in the manifest and ["S","M"] on the page."#,
        ],
    );
    for claimed in [
        json!("get_menu"),
        json!({"name": "get_menu", "inputSchema": {"type": "object"}}),
        taking(json!({"count": {"minimum": 1.0}, "size": {"enum": ["M", "S"]}})),
    ] {
        check(&RULE, &claiming(json!([claimed]), live()), &[]);
    }
}
