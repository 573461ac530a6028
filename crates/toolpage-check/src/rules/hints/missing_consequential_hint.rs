use toolpage_core::{Kind, Tool};

use crate::text::verbs::{READS, name_words, only_leads_on, starts_with};
use crate::text::{phrase, quoted, words};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "missing-consequential-hint",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A tool seems to pay, book, send or destroy, and has no `consequentialHint`.",
    why: "An agent goes by that hint to ask a person first. Without it, one slip of the model spends money \
        or loses data.",
    fix: "Add `annotations: { consequentialHint: true }`.",
    bad: "{ name: 'place_order', description: 'Orders the cart.' }",
    good: "{ name: 'place_order', description: 'Orders the cart.', annotations: { consequentialHint: true } }",
};

const NAMES: &[&[&str]] = &[
    &["pay buy purchase checkout refund withdraw donate book"],
    &[
        "place submit confirm complete finalize make cancel process",
        "?the my",
        "order payment purchase booking reservation checkout subscription transfer",
    ],
    &["send transfer wire", "money funds payment email mail sms invoice"],
    &["charge", "card customer"],
    &["delete close erase wipe", "?my user all", "account database"],
];
const WARNINGS: &[&[&str]] = &[
    &["cannot cant", "be", "undone reversed"],
    &["is", "irreversible"],
    &["and", "completes places", "the", "order purchase payment"],
    &["permanently irreversibly", "delete deletes remove removes erase erases"],
    &["charges", "the their your", "?users customers saved", "?credit", "card"],
];
/// These make a noun of the word before, as in "book_details".
const NOUNS: &str =
    "status info details summary history list search preview options methods form page url link quote";

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let (hints, name, said) = (tool.annotations, name_words(tool), words::of_text(&tool.description));
    let is_harmless = starts_with(tool, READS)
        || (starts_with(tool, "close dismiss") && !name.contains(&"account".to_owned()))
        || only_leads_on(tool)
        || name.iter().any(|word| words::is_in(NOUNS, word));
    if tool.kind == Kind::Form || hints.consequential_hint || hints.read_only_hint || is_harmless {
        return;
    }
    let by_name =
        phrase::matches(NAMES, &name).find(|found| found.start == 0).map(|found| ("name", &name[found]));
    if let Some((part, sign)) =
        by_name.or_else(|| Some(("description", &said[phrase::matches(WARNINGS, &said).next()?])))
    {
        findings
            .say(format!("Its {part} says {}, but it has no consequentialHint.", quoted(&sign.join(" "))));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let described = |name: &str, description: &str| json!({"name": name, "description": description});
    check_tool(
        &RULE,
        described("placeOrder", "Orders the cart."),
        &[r#"Its name says "place order", but it has no consequentialHint."#],
    );
    check_tool(
        &RULE,
        described("purge", "Empties the bin. This cannot be undone."),
        &[r#"Its description says "cannot be undone", but it has no consequentialHint."#],
    );
    for members in [
        described("checkout", "Opens the checkout page."),
        described("confirm_order", "Closes the success screen."),
        described("book_details", "One book."),
        described("delete_filter", "Removes a filter."),
        described("add_book", "Adds a book."),
        json!({"name": "pay", "description": "Pays.", "annotations": {"consequentialHint": true}}),
    ] {
        check_tool(&RULE, members, &[]);
    }
}
