use toolpage_core::{Kind, Tool};

use crate::schema::parameters;
use crate::text::listed;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "undescribed-parameter",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A parameter has no description. One inside a described object, or whose values are listed, needs \
        none.",
    why: "The model has to guess its meaning, format and unit from its name.",
    fix: "Give it a `description`, with the format or an example.",
    bad: "date: { type: 'string' }",
    good: "date: { type: 'string', description: 'Day of departure, as YYYY-MM-DD.' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let bare = parameters(tool.input_schema.value()).filter(|field| {
        let speaks_for_itself =
            ["title", "enum", "const", "properties"].iter().any(|keyword| field.get(keyword).is_some());
        field.description().is_empty()
            && !field.is_inside_described
            && !speaks_for_itself
            && field.place.item().keyword("description").next().is_none()
    });
    let paths: Vec<_> = bare.map(|field| field.path).collect();
    if !paths.is_empty() && tool.kind != Kind::Form {
        findings.say(format!("There is no description of {}.", listed(&paths)));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_parameters(
        &RULE,
        json!({"a": {"description": " "}, "b": {"properties": {"c": {}}}}),
        &[r#"There is no description of "a" and "b.c"."#],
    );
    check_parameters(
        &RULE,
        json!({"a": {"description": "A point.", "properties": {"x": {}}}, "b": {"$ref": "#/properties/a"}, "size": {"enum": ["S"]}}),
        &[],
    );
}
