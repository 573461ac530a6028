use std::collections::HashSet;

use serde_json::Value;
use toolpage_core::Tool;
use toolpage_core::text::closest;

use crate::schema::{Field, fields};
use crate::text::quoted;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unknown-required",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "`required` names a property that the schema does not have.",
    why: "A model sends the properties that it is shown, so every call is invalid. Gemini's API refuses the \
        request.",
    fix: "Add it to `properties`, or take it out of `required`.",
    bad: "{ type: 'object', properties: { query: { type: 'string' } }, required: ['q'] }",
    good: "{ type: 'object', properties: { query: { type: 'string' } }, required: ['query'] }",
};

const MOST_REPORTED: usize = 10;

/// Whether it may describe properties other than by listing them where we look.
fn is_open(field: &Field<'_>) -> bool {
    ["patternProperties", "if", "dependentSchemas", "dependencies", "$dynamicRef"]
        .iter()
        .any(|keyword| field.get(keyword).is_some())
        || field.place.keyword("additionalProperties").any(Value::is_object)
        || field
            .place
            .keyword("$ref")
            .any(|to| !to.as_str().is_some_and(|to| to == "#" || to.starts_with("#/")))
}

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    for field in fields(tool.input_schema.value())
        .iter()
        .filter(|field| field.get("required").is_some() && !is_open(field))
    {
        let keys = field.keys();
        let mut seen: HashSet<_> = keys.iter().copied().collect();
        let required =
            field.place.keyword("required").filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        for name in required.filter(|name| seen.insert(name)).take(MOST_REPORTED) {
            let finding = findings.say(format!(
                "{} is required, but is not a property of {}.",
                quoted(name),
                field.label()
            ));
            if let Some(likely) = closest(name, keys.iter().copied()) {
                finding.fix(format!("Did you mean {}?", quoted(likely)));
            }
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_schema(
        &RULE,
        json!({"properties": {"query": {}}, "required": ["q", "query"]}),
        &[r#""q" is required, but is not a property of the input."#],
    );
    check_parameters(
        &RULE,
        json!({"lines": {"items": {"properties": {}, "required": ["sku"]}}}),
        &[r#""sku" is required, but is not a property of "lines[]"."#],
    );
    for schema in [
        json!({"properties": {"a": {}, "b": {}}, "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}),
        json!({"$ref": "#/$defs/a", "required": ["a"], "$defs": {"a": {"properties": {"a": {"$ref": "#"}}}}}),
        json!({"additionalProperties": {"type": "string"}, "required": ["en"]}),
        json!({"properties": {"required": {"default": {"required": ["x"]}}}}),
    ] {
        check_schema(&RULE, schema, &[]);
    }
}
