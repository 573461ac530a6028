use serde_json::{Value, json};
use toolpage_core::schema::resolve;
use toolpage_core::{Schema, Tool, limits};

use crate::schema::parts;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "invalid-default",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A `default` is outside its own `enum`, or breaks its schema in another way.",
    why: "A model that sends the default makes an invalid call, and one that leaves it out is misled about \
        what happens.",
    fix: "Make the default one of the values allowed, or allow it.",
    bad: "size: { type: 'string', enum: ['S', 'M', 'L'], default: 'medium' }",
    good: "size: { type: 'string', enum: ['S', 'M', 'L'], default: 'M' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let root = tool.input_schema.value();
    // Many defaults may refer to one large definition.
    let mut bytes_left = 4 * limits::SCHEMA_BYTES;
    for part in parts(root) {
        // A null is how many generators say that there is no default.
        let Some(default) = part.keywords.get("default").filter(|default| !default.is_null()) else {
            continue;
        };
        let own = Value::from(part.keywords.clone());
        let mut target = resolve(&own, root).clone();
        target.as_object_mut().map(|keywords| keywords.shift_remove("default"));
        let text = target.to_string();
        let Some(left) = bytes_left.checked_sub(text.len()) else { return };
        bytes_left = left;
        // Any further reference would lead elsewhere from here.
        if text.contains("\"$ref\"") {
            continue;
        }
        let schema = Schema::new(json!({"properties": {"default": target}}));
        if let Some(objections) = schema.objections(&json!({"default": default})) {
            findings.say(format!(
                "The default of {} is not allowed: {}",
                part.label(),
                objections.trim_start_matches("default: ")
            ));
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_parameters(
        &RULE,
        json!({"size": {"enum": ["S", "M"], "default": "L"}}),
        &[r#"The default of "size" is not allowed: got "L"; allowed: "S"|"M"."#],
    );
    check_schema(
        &RULE,
        json!({"properties": {"n": {"$ref": "#/$defs/n", "default": "1"}}, "$defs": {"n": {"type": "integer"}}}),
        &[r#"The default of "n" is not allowed: got "1"; allowed: integer."#],
    );
    check_parameters(
        &RULE,
        json!({"a": {"type": "integer", "default": 1.0}, "b": {"type": "string", "default": null}, "default": {"type": "string"}}),
        &[],
    );
}
