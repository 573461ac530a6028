use toolpage_core::Tool;

use crate::schema::parameters;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "long-parameter-description",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A parameter's description is longer than Chrome advises. The limit is \
        `budgets.parameter_description`, 150 characters.",
    why: "Every description is sent with every request to the model, and an agent may cut a long one short.",
    fix: "Keep the meaning and the format. Put allowed values in `enum`, and bounds in `minimum` and \
        `maximum`.",
    bad: "size: { type: 'string', description: 'The size, which may be S for small, M for … (150 more \
        characters)' }",
    good: "size: { enum: ['small', 'medium', 'large'], description: 'The size of the cup.' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let budget = findings.budgets.parameter_description;
    for field in parameters(tool.input_schema.value()) {
        let length = field.description().chars().count();
        if length > budget {
            findings.say(format!(
                "The description of {} has {length} characters, and the budget is {budget}.",
                field.label()
            ));
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_parameters(
        &RULE,
        json!({"a": {"description": "é".repeat(151)}, "b": {"description": "é".repeat(150)}}),
        &[r#"The description of "a" has 151 characters, and the budget is 150."#],
    );
}
