use toolpage_core::Tool;
use toolpage_core::names::own_name;

use crate::schema::parameters;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "long-name",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "The name of a tool or a parameter is longer than Chrome advises. The limit is `budgets.name`, 30 \
        characters.",
    why: "A model has to write the name exactly in every call, and an agent may cut a long one short.",
    fix: "Keep a verb and a noun, and move the rest to the description.",
    bad: "name: 'search_all_available_flights_by_date_and_route'",
    good: "name: 'search_flights'",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let budget = findings.budgets.name;
    let length = own_name(&tool.name).chars().count();
    if length > budget {
        findings.say(format!("The name has {length} characters, and the budget is {budget}."));
    }
    for field in parameters(tool.input_schema.value()) {
        let length = field.name.unwrap_or_default().chars().count();
        if length > budget {
            findings.say(format!(
                "The name of {} has {length} characters, and the budget is {budget}.",
                field.label()
            ));
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_tool(
        &RULE,
        json!({"name": "n".repeat(31)}),
        &["The name has 31 characters, and the budget is 30."],
    );
    check_tool(&RULE, json!({"name": "n".repeat(30) + "~abcdefghijkm"}), &[]);
    check_parameters(
        &RULE,
        json!({"the_day_on_which_the_flight_leaves": {}, "day": {}}),
        &[r#"The name of "the_day_on_which_the_flight_leaves" has 34 characters, and the budget is 30."#],
    );
}
