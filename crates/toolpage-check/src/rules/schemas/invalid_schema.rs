use toolpage_core::text::visible;
use toolpage_core::{Kind, Tool};

use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "invalid-schema",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "An `inputSchema` or `outputSchema` is not valid JSON Schema, or the input is not an object.",
    why: "The browser registers the tool anyway. A model's API may then refuse the whole request, and no \
        agent can check a call against it.",
    fix: "Correct the part named. An input's `type` is \"object\", and `required` is a list beside \
        `properties`.",
    bad: "inputSchema: { type: 'object', properties: { count: { type: 'int', required: true } } }",
    good: "inputSchema: { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    // A form's schema is the browser's work.
    let input = (tool.kind != Kind::Form).then_some(&tool.input_schema);
    for (part, schema) in [("input", input), ("output", tool.output_schema.as_ref())] {
        if let Some(problem) = schema.and_then(|schema| schema.problem()) {
            // The validator's words come as a JSON string, in which a pattern is hard to read.
            let problem = serde_json::from_str::<String>(problem).unwrap_or_else(|_| problem.to_owned());
            let finding = findings.say(format!("The {part} schema cannot be used: {}.", visible(&problem)));
            if problem.contains("/pattern: ") {
                finding.fix("Make the pattern valid with JavaScript's `u` flag, as by escaping a hyphen inside brackets.");
            }
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_tool(
        &RULE,
        json!({"inputSchema": {"type": "string"}}),
        &[r#"The input schema cannot be used: its type is not "object"."#],
    );
    check_tool(
        &RULE,
        json!({"outputSchema": [1]}),
        &["The output schema cannot be used: it is not an object."],
    );
    check_parameters(
        &RULE,
        json!({"a": {"type": "string", "format": "phone", "pattern": "^(?=.*\\d)\\p{L}+$"}}),
        &[],
    );
    for draft in ["http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"] {
        check_tool(&RULE, json!({"inputSchema": {"$schema": draft}, "outputSchema": {"type": "array"}}), &[]);
    }
}
