use toolpage_core::Tool;

use crate::schema::{Field, parameters};
use crate::text::{listed, phrase, words};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "sensitive-parameter",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A tool asks for a password, a card number or a like secret.",
    why: "The value passes through the model, so it ends up in the conversation and in its provider's logs.",
    fix: "Have the person type it into the page, and let the tool use the session or the saved card.",
    bad: "properties: { cardNumber: { type: 'string' }, cvv: { type: 'string' } }",
    good: "properties: { savedCard: { type: 'string', description: 'The label of a saved card.' } }",
};

/// How such names end. With a word after it, as in "password_length", it is no secret.
const ENDINGS: &[&[&str]] = &[
    &["password passwd passphrase passcode cvv cvv2 cvc ssn otp totp apikey creditcard"],
    &["password", "confirmation confirm"],
    &["card cc", "number num no pin"],
    &["credit", "card"],
    &["social", "security", "?number"],
    &["api secret private", "key"],
    &["client api", "secret"],
    &["access auth bearer refresh api", "token"],
    &["seed recovery", "phrase"],
];

fn is_secret(field: &Field<'_>) -> bool {
    let name = words::of_name(field.name.unwrap_or_default());
    let is_named = phrase::matches(ENDINGS, &name).any(|found| found.end == name.len());
    (is_named || field.get("format").is_some_and(|format| format == "password"))
        && !field.place.allows("boolean")
        && field.get("enum").is_none()
}

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    // A form that sends a secret by itself has a graver rule.
    if tool.form.as_ref().is_some_and(|form| form.submits_itself) {
        return;
    }
    let is_password =
        |field: &Field<'_>| tool.form.as_ref().is_some_and(|form| form.passwords.contains(&field.path));
    let paths: Vec<_> = parameters(tool.input_schema.value())
        .filter(|field| is_secret(field) || is_password(field))
        .map(|field| field.path)
        .collect();
    if !paths.is_empty() {
        findings.say(format!("It asks the model for {}.", listed(&paths)));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_parameters(
        &RULE,
        json!({"newPassword": {}, "card_number": {}, "word": {"format": "password"}}),
        &[r#"It asks the model for "newPassword", "card_number" and "word"."#],
    );
    check_parameters(
        &RULE,
        json!({"password_length": {}, "showPassword": {"type": "boolean"}, "pageToken": {}, "pin": {}, "key": {}}),
        &[],
    );
}
