use serde_json::Value;
use toolpage_core::Tool;

use crate::schema::parts;
use crate::text::quoted;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "null-in-schema",
    severity: Severity::Note,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A schema has the value `null`, as in a `default` or an `enum`.",
    why: "Chrome's Prompt API is reported to refuse JSON that has a null anywhere, so agents built on it \
        cannot use the tool.",
    fix: "Remove it, and leave the parameter out of `required` instead.",
    bad: "coupon: { type: 'string', default: null }",
    good: "coupon: { type: 'string' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    for part in parts(tool.input_schema.value()) {
        let has_null = |value: &Value| {
            value.is_null() || value.as_array().is_some_and(|items| items.contains(&Value::Null))
        };
        if let Some((keyword, _)) = part.keywords.iter().find(|(_, value)| has_null(value)) {
            findings.say(format!("There is a null in the {} of {}.", quoted(keyword), part.label()));
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_parameters(
        &RULE,
        json!({"a": {"enum": ["x", null]}, "b": {"type": ["string", "null"]}}),
        &[r#"There is a null in the "enum" of "a"."#],
    );
}
