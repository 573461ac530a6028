use toolpage_core::Tool;

use crate::text::quoted;
use crate::text::verbs::{WRITES, name_words, only_leads_on};
use crate::text::words::is_in;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "overpromising-name",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A tool's name says that it does something, and its description that it only opens the form or page \
        for that.",
    why: "The model will tell the person that the thing is done.",
    fix: "Name it for what it does, such as `start_booking` or `open_checkout`.",
    bad: "{ name: 'book_table', description: 'Opens the booking form.' }",
    good: "{ name: 'start_booking', description: 'Opens the booking form.' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let name = name_words(tool);
    let is_candid =
        name.iter().any(|word| is_in("open start show view form page dialog modal tab details", word));
    if let Some(verb) =
        name.first().filter(|verb| is_in(WRITES, verb) && !is_in("set reset clear update edit post", verb))
        && !is_candid
        && only_leads_on(tool)
    {
        findings.say(format!(
            "The name says {}, but by its description the tool only leads to where that is done.",
            quoted(verb)
        ));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let described = |name: &str, description: &str| json!({"name": name, "description": description});
    check_tool(
        &RULE,
        described("book_table", "Opens the booking form."),
        &[r#"The name says "book", but by its description the tool only leads to where that is done."#],
    );
    for (name, description) in [
        ("start_booking", "Opens the booking form."),
        ("book_table", "Opens the form and submits it."),
        ("create_ticket", "Opens a support ticket."),
        ("book_table", "Abre el formulario."),
        ("set_view", "Shows another view."),
    ] {
        check_tool(&RULE, described(name, description), &[]);
    }
}
