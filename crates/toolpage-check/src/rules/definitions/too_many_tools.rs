use crate::evidence::Registered;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "too-many-tools",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Toolset(check),
    what: "A page has more tools than an agent can choose among well. The limit is `budgets.tools`, 40.",
    why: "Every tool costs tokens in every request, and makes a wrong choice likelier. VS Code sends 128 at \
        most, and ChatGPT's browser has turned WebMCP off at 296.",
    fix: "Merge tools that differ in one value, and register the rest only where they are of use.",
    bad: "for (const room of rooms) register({ name: `light_${room}`, /* … */ });",
    good: "register({ name: 'set_light', inputSchema: { properties: { room: { enum: rooms } } }, /* … */ });",
};

fn check(tools: &[Registered], findings: &mut Findings<'_>) {
    let budget = findings.budgets.tools;
    if tools.len() > budget {
        findings.say(format!("The page has {} tools, and the budget is {budget}.", tools.len()));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let with = |count| site([page("/", (0..count).map(|n| json!({"name": format!("tool_{n}")})))]);
    check(&RULE, &with(41), &["The page has 41 tools, and the budget is 40."]);
    check(&RULE, &with(40), &[]);
}
