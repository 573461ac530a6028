use toolpage_core::Tool;

use crate::text::quoted;
use crate::text::verbs::{WRITES, name_words, starts_with};
use crate::text::words::is_in;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "contradictory-hints",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A tool has `readOnlyHint`, and also `consequentialHint` or a name and description that say it \
        changes something.",
    why: "Agents call a read-only tool without asking, and may call it again or ahead of need.",
    fix: "Remove `readOnlyHint` if the tool changes anything.",
    bad: "{ name: 'delete_note', description: 'Deletes a note.', annotations: { readOnlyHint: true } }",
    good: "{ name: 'delete_note', description: 'Deletes a note.' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    if !tool.annotations.read_only_hint {
        return;
    }
    // "Add" is also arithmetic, and "create" may only make a result.
    let name = name_words(tool);
    let is_sure = |verb: &&String| {
        is_in(WRITES, verb)
            && (!is_in("add create write", verb)
                || name.iter().any(|word| is_in("to cart account order", word)))
    };
    if tool.annotations.consequential_hint {
        findings.say("It has both readOnlyHint and consequentialHint.").fix("Keep the one that is true.");
    } else if let Some(verb) = name.first().filter(is_sure)
        && starts_with(tool, WRITES)
    {
        findings.say(format!("Its name says {}, but it has readOnlyHint.", quoted(verb)));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let read_only = |name: &str, text: &str| json!({"name": name, "description": text, "annotations": {"readOnlyHint": true}});
    check_tool(
        &RULE,
        json!({"annotations": {"readOnlyHint": true, "consequentialHint": true}}),
        &["It has both readOnlyHint and consequentialHint."],
    );
    check_tool(
        &RULE,
        read_only("delete_note", "Removes a note."),
        &[r#"Its name says "delete", but it has readOnlyHint."#],
    );
    check_tool(&RULE, read_only("book_details", "Returns a book."), &[]);
    check_tool(&RULE, read_only("add", "Adds two numbers."), &[]);
}
