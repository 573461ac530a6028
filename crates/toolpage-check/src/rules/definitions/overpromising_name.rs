use toolpage_core::Tool;

use crate::text::quoted;
use crate::text::verbs::{WRITES, goes_on_to, name_words, only_leads_on, starts_with};
use crate::text::words::{self, is_in};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "overpromising-name",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A tool's name says that it does something, and its description that it only takes a step towards that.",
    why: "The model will tell the person that the thing is done.",
    fix: "Name it for what it does, such as `start_booking` or `open_checkout`.",
    bad: "{ name: 'book_table', description: 'Opens the booking form.' }",
    good: "{ name: 'start_booking', description: 'Opens the booking form.' }",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let name = name_words(tool);
    let is_candid =
        name.iter().any(|word| is_in("open start show view form page dialog modal tab details", word));
    let is_deed = |verb: &&String| is_in(WRITES, verb) && !is_in("set reset clear update edit post", verb);
    let Some(verb) = name.first().filter(is_deed).filter(|_| !is_candid) else { return };
    let only_fills_cart = is_in("buy purchase pay checkout", verb)
        && starts_with(tool, "add put")
        && words::of_text(&tool.description).iter().any(|word| is_in("cart basket", word))
        && !goes_on_to(tool, "buy pay purchase charge check checkout complete place order");
    if only_fills_cart || only_leads_on(tool) {
        let deed = if only_fills_cart { "adds to the cart" } else { "leads to where that is done" };
        findings.say(format!("The name says {}, but by its description the tool only {deed}.", quoted(verb)));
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
    check_tool(
        &RULE,
        described("buy_item", "Adds an item to the cart."),
        &[r#"The name says "buy", but by its description the tool only adds to the cart."#],
    );
    for (name, description) in [
        ("buy_item", "Adds an item to the cart and pays."),
        ("start_booking", "Opens the booking form."),
        ("book_table", "Opens the form and submits it."),
        ("create_ticket", "Opens a support ticket."),
        ("book_table", "Abre el formulario."),
        ("set_view", "Shows another view."),
    ] {
        check_tool(&RULE, described(name, description), &[]);
    }
}
