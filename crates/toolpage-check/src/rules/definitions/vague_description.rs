use toolpage_core::Tool;

use crate::text::quoted;
use crate::text::words::{self, is_form_in, is_in, stem};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "vague-description",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A description is blank, a placeholder, or too general to say what the tool does.",
    why: "A model chooses a tool by its description.",
    fix: "Say what it does, to what, and what it returns.",
    bad: "{ name: 'manage_cart', description: 'Handles cart stuff.' }",
    good: "{ name: 'set_quantity', description: 'Sets how many of an item are in the cart. Returns the new \
        total.' }",
};

const PLACEHOLDERS: &str =
    "todo tbd fixme wip xxx description here goes my test example placeholder undefined null none";
const GENERAL: &str = "do does handle manage process perform run execute help helper utility work stuff thing something \
    anything everything various some data state action operation task request related general generic useful";

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let (name, said) = (words::of_name(&tool.name), words::telling(&tool.description));
    let (description, all) = (quoted(&tool.description), words::of_text(&tool.description));
    let is_named = |word: &String| name.iter().any(|part| stem(part) == stem(word));
    let is_general = |word: &String| is_form_in(GENERAL, word);
    let says_nothing = said.iter().all(|word| is_general(word) || is_named(word));
    // In "Runs the tests" the verb is the very thing.
    let starts_generally =
        said.first().is_some_and(|verb| is_general(verb) && !is_form_in("run execute process", verb));
    let adds_padding = said.iter().any(|word| !is_named(word));
    if tool.description.trim().is_empty() {
        findings.say("The description is blank.");
    } else if tool.description.to_lowercase().starts_with("lorem ipsum")
        || tool.description.starts_with("TODO:")
        || said.iter().all(|word| is_in(PLACEHOLDERS, word))
    {
        findings.say(format!("The description is a placeholder: {description}."));
    } else if says_nothing && (name.iter().all(is_general) || (starts_generally && adds_padding)) {
        findings.say(format!("The description does not say what the tool does: {description}."));
    } else if (all == name && all.len() <= 2) || (all.len() == 1 && all[0].is_ascii()) {
        findings.say(format!("The description says no more than a name would: {description}."));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let described = |name: &str, description: &str| json!({"name": name, "description": description});
    check_tool(&RULE, described("a", " "), &["The description is blank."]);
    check_tool(&RULE, described("a", "TODO"), &[r#"The description is a placeholder: "TODO"."#]);
    check_tool(
        &RULE,
        described("cart", "Handles cart stuff."),
        &[r#"The description does not say what the tool does: "Handles cart stuff."."#],
    );
    check_tool(
        &RULE,
        described("getMenu", "Get menu"),
        &[r#"The description says no more than a name would: "Get menu"."#],
    );
    for (name, description) in [
        ("request_refund", "Request a refund."),
        ("clear_cart", "Clears the cart."),
        ("run_tests", "Runs the tests."),
        ("menu", "返回菜单"),
        ("menu", "Muestra todo el menú."),
    ] {
        check_tool(&RULE, described(name, description), &[]);
    }
}
