use toolpage_core::Tool;

use crate::schema::parameters;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "deep-schema",
    severity: Severity::Note,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "An input nests objects deeply. The limit is `budgets.depth`, 3 levels.",
    why: "Small models lose their place in nested input.",
    fix: "Flatten it, or split the tool.",
    bad: "// Input: { order: { customer: { address: { city } } } }",
    good: "// Input: { customerCity }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let budget = findings.budgets.depth;
    if let Some(field) = parameters(tool.input_schema.value())
        .max_by_key(|field| field.depth)
        .filter(|field| field.depth > budget)
    {
        findings.say(format!(
            "{} is {} levels deep, and the budget is {budget}.",
            field.label(),
            field.depth
        ));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let nested = |levels| (0..levels).fold(json!({}), |inner, _| json!({"properties": {"a": inner}}));
    check_schema(&RULE, nested(4), &[r#""a.a.a.a" is 4 levels deep, and the budget is 3."#]);
    check_schema(&RULE, nested(3), &[]);
    check_parameters(&RULE, json!({"children": {"items": {"$ref": "#"}}}), &[]);
}
