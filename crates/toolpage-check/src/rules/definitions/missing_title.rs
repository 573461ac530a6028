use toolpage_core::Tool;

use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "missing-title",
    severity: Severity::Note,
    basis: Basis::Taste,
    check: Check::Tool(check),
    what: "A tool has no title.",
    why: "An agent shows the title to a person, as when it asks for approval. Without one it shows the name.",
    fix: "Give it a `title` of a few words, or a form a `tooltitle`.",
    bad: "{ name: 'book_flight' }",
    good: "{ name: 'book_flight', title: 'Book a flight' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    if tool.title.trim().is_empty() {
        findings.say("It has no title.");
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_tool(&RULE, json!({}), &["It has no title."]);
    check_tool(&RULE, json!({"title": "Menu"}), &[]);
}
