use toolpage_core::Tool;

use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "long-description",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A tool's description is longer than Chrome advises. The limit is `budgets.description`, 500 characters.",
    why: "Every description is sent with every request to the model, and an agent may cut a long one short.",
    fix: "Say what the tool does and returns. Move details of the input to the parameters' own descriptions.",
    bad: "description: 'Searches flights. Our airline was founded in 1987 and … (600 more characters)'",
    good: "description: 'Finds flights between two airports on a date. Returns prices and times.'",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let (length, budget) = (tool.description.chars().count(), findings.budgets.description);
    if length > budget {
        findings.say(format!("The description has {length} characters, and the budget is {budget}."));
    }
}

#[test]
fn counts_characters_and_not_bytes() {
    use super::super::testing::check_tool;
    let described = |length| serde_json::json!({"description": "é".repeat(length)});
    check_tool(&RULE, described(501), &["The description has 501 characters, and the budget is 500."]);
    check_tool(&RULE, described(500), &[]);
}
