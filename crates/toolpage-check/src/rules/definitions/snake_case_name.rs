use toolpage_core::Tool;
use toolpage_core::names::own_name;

use crate::text::{quoted, words};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "snake-case-name",
    severity: Severity::Note,
    basis: Basis::Taste,
    check: Check::Tool(check),
    what: "A tool's name is not in snake_case.",
    why: "Most tools that models have seen are named so, and every client accepts it.",
    fix: "Use lower-case words with underscores between them.",
    bad: "name: 'searchFlights'",
    good: "name: 'search_flights'",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let plain = words::of_name(&tool.name).join("_");
    if plain != own_name(&tool.name) {
        findings.say("The name is not in snake_case.").fix(format!("Name it {}.", quoted(&plain)));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_names(&RULE, &["getMenu", "get_menu_2", "menu~abc"], &["The name is not in snake_case."]);
}
