use toolpage_core::{Kind, Tool};

use crate::text::verbs::{READS, WRITES, goes_on_to, name_words, starts_with};
use crate::text::words::{self, is_form_in, is_in};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "missing-read-only-hint",
    severity: Severity::Note,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A tool's name and description both say that it only reads, and it has no `readOnlyHint`.",
    why: "A careful agent asks a person before each call of a tool that may change something.",
    fix: "If it changes nothing, add `annotations: { readOnlyHint: true }`.",
    bad: "{ name: 'get_menu', description: 'Returns the menu.' }",
    good: "{ name: 'get_menu', description: 'Returns the menu.', annotations: { readOnlyHint: true } }",
};

/// What a tool that seems to read may do to the page besides.
const EFFECTS: &str = "navigate redirect open show display render apply highlight scroll select switch";

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let (hints, name) = (tool.annotations, name_words(tool));
    let reads = name.first().is_some_and(|verb| is_in(READS, verb)) && starts_with(tool, READS);
    // A search that says nothing of its results often takes the page to them.
    let may_navigate = name.first().is_some_and(|verb| is_in("search find lookup look query", verb))
        && !words::of_text(&tool.description).iter().any(|word| is_form_in("return", word));
    if reads
        && !may_navigate
        && tool.kind != Kind::Form
        && !hints.read_only_hint
        && !hints.consequential_hint
        && !name.iter().any(|word| is_in("and or", word))
        && !goes_on_to(tool, WRITES)
        && !words::of_text(&tool.description).iter().any(|word| is_form_in(EFFECTS, word))
    {
        findings.say("It seems only to read, but has no readOnlyHint.");
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_tool(&RULE, json!({}), &["It seems only to read, but has no readOnlyHint."]);
    for members in [
        json!({"annotations": {"readOnlyHint": true}}),
        json!({"kind": "form"}),
        json!({"name": "search_hotels", "description": "Finds hotels in a city."}),
        json!({"name": "get_or_create_cart"}),
        json!({"description": "Returns a message and marks it as read."}),
        json!({"description": "Finds hotels and navigates to the results."}),
        json!({"description": "Devuelve el menú."}),
    ] {
        check_tool(&RULE, members, &[]);
    }
}
