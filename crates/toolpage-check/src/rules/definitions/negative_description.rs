use toolpage_core::Tool;

use crate::text::{phrase, quoted, words};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "negative-description",
    severity: Severity::Note,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A description says what the tool is not for.",
    why: "Chrome advises positive wording. Naming a task draws a model to the tool even after a \"not\", and \
        such a list is never complete.",
    fix: "Say what the tool is for, so that its limits follow from that.",
    bad: "description: \"Creates events. Don't use this tool for reminders.\"",
    good: "description: 'Creates a calendar event at a given date and time.'",
};

const PHRASES: &[&[&str]] = &[
    &["dont never", "use call", "?this it", "?tool function", "for to"],
    &["do", "not", "use call", "?this it", "?tool function", "for to"],
    &["not dont never", "use", "this it", "?tool function", "when if on with"],
    &["should must", "not never", "be", "used called", "for to"],
    &["not", "meant intended suitable", "for to"],
    &["this it", "?tool", "is", "not", "for"],
];

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let words = words::of_text(&tool.description);
    if let Some(found) = phrase::matches(PHRASES, &words).next() {
        findings.say(format!(
            "The description says what the tool is not for: {}.",
            quoted(&words[found].join(" "))
        ));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_description(
        &RULE,
        "Adds events. Don’t use this tool for reminders.",
        &[r#"The description says what the tool is not for: "dont use this tool for"."#],
    );
    for description in
        ["Fills the cart. Does not pay.", "Pays. Do not call it twice.", "Lists items that are not for sale."]
    {
        check_description(&RULE, description, &[]);
    }
}
