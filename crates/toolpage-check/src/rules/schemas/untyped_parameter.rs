use toolpage_core::{Kind, Tool};

use crate::schema::parameters;
use crate::text::listed;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "untyped-parameter",
    severity: Severity::Note,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A parameter has neither a type nor a list of values.",
    why: "A model may send \"2\" where the tool expects 2, and some models' APIs refuse such a schema.",
    fix: "Give it a `type`, or list the types that it may have.",
    bad: "count: { description: 'How many.' }",
    good: "count: { type: 'integer', description: 'How many.' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let untyped = parameters(tool.input_schema.value())
        .filter(|field| ["type", "enum", "const", "$ref"].iter().all(|keyword| field.get(keyword).is_none()));
    let paths: Vec<_> = untyped.map(|field| field.path).collect();
    if !paths.is_empty() && tool.kind != Kind::Form {
        findings.say(format!("There is no type for {}.", listed(&paths)));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_parameters(
        &RULE,
        json!({"a": {"description": "A."}, "b": {"enum": [1]}, "c": {"anyOf": [{"type": "string"}]}}),
        &[r#"There is no type for "a"."#],
    );
}
