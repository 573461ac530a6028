use serde_json::Value;
use toolpage_core::Tool;
use toolpage_core::portable::is_plain_key;

use crate::schema::{Part, parts};
use crate::text::listed;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "client-schema",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A schema is valid, but has a shape that some MCP clients, or the models' APIs behind them, cannot \
        take. Those named say so in their own code or issue tracker, and later versions may differ.",
    why: "Behind a bridge that passes schemas on, one such tool can cost the client its whole list. \
        `toolpage mcp` rewrites them, at some loss of detail.",
    fix: "Make it an object with plain properties, written out in full.",
    bad: "inputSchema: { oneOf: [{ $ref: '#/$defs/byId' }, { $ref: '#/$defs/byName' }], $defs }",
    good: "inputSchema: { type: 'object', properties: { id: { type: 'string' }, name: { type: 'string' } } }",
};

fn is_nullable(part: &Part<'_>) -> bool {
    part.keywords
        .get("type")
        .and_then(Value::as_array)
        .is_some_and(|kinds| kinds.iter().any(|kind| kind == "null"))
}

fn lacks_items(part: &Part<'_>) -> bool {
    part.keywords.get("type").is_some_and(|kind| kind == "array")
        && !["items", "prefixItems", "$ref"].iter().any(|keyword| part.keywords.contains_key(*keyword))
}

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let root = tool.input_schema.value();
    let parts = parts(root);
    let paths = |is_faulty: &dyn Fn(&Part<'_>) -> bool| {
        let paths: Vec<_> = parts.iter().filter(|part| is_faulty(part)).map(|part| &part.path).collect();
        (!paths.is_empty()).then(|| listed(&paths))
    };
    if let Some(keyword) = ["oneOf", "anyOf", "allOf"].into_iter().find(|keyword| root.get(keyword).is_some())
    {
        findings.say(format!("Anthropic's API refuses {keyword} at the top of an input schema."));
    } else if root.is_object() && root.get("type").is_none() {
        findings
            .say("Clients built on the MCP TypeScript SDK refuse an input schema that has no type.")
            .fix("Add `type: 'object'`.");
    }
    if parts.iter().any(|part| matches!(part.under, "$defs" | "definitions")) {
        findings.say("Gemini CLI has failed on $defs.").fix("Write each definition out where it is used.");
    }
    if let Some(paths) = paths(&|part| part.under == "items" && is_nullable(part)) {
        findings
            .say(format!("With a Gemini model, Copilot CLI cannot take the nullable items of {paths}."))
            .fix("Give the items one type.");
    }
    if let Some(paths) = paths(&lacks_items) {
        findings
            .say(format!("VS Code refuses an array with no items, as {paths} is."))
            .fix("Add `items`, with their type.");
    }
    let odd: Vec<_> = root["properties"]
        .as_object()
        .into_iter()
        .flat_map(|known| known.keys())
        .filter(|key| !is_plain_key(key))
        .collect();
    if !odd.is_empty() {
        findings
            .say(format!("Anthropic's API refuses a parameter named {}.", listed(&odd)))
            .fix("Use up to 64 of the letters a to z, digits, \"_\", \"-\" and \".\".");
    }
    if tool.output_schema.as_ref().is_some_and(|schema| schema.value().get("type").is_none()) {
        findings
            .say("Clients built on version 1 of the MCP TypeScript SDK refuse an output schema that has no type.")
            .fix("Give it a `type`.");
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_schema(
        &RULE,
        json!({"oneOf": [{"$ref": "#/$defs/a"}], "$defs": {"a": {}}}),
        &["Anthropic's API refuses oneOf at the top of an input schema.", "Gemini CLI has failed on $defs."],
    );
    check_tool(
        &RULE,
        json!({"inputSchema": {}, "outputSchema": {}}),
        &[
            "Clients built on the MCP TypeScript SDK refuse an input schema that has no type.",
            "Clients built on version 1 of the MCP TypeScript SDK refuse an output schema that has no type.",
        ],
    );
    check_parameters(
        &RULE,
        json!({"a": {"type": "array", "items": {"type": ["string", "null"]}}, "b[]": {"type": "array"}}),
        &[
            r#"With a Gemini model, Copilot CLI cannot take the nullable items of "a"."#,
            r#"VS Code refuses an array with no items, as "b[]" is."#,
            r#"Anthropic's API refuses a parameter named "b[]"."#,
        ],
    );
    check_parameters(
        &RULE,
        json!({"definitions": {"type": ["string", "null"]}, "oneOf": {"oneOf": [{"const": 1}]}}),
        &[],
    );
}
