use std::collections::BTreeMap;

use toolpage_core::Kind;

use crate::evidence::Registered;
use crate::text::{listed, quoted};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "mixed-name-styles",
    severity: Severity::Note,
    basis: Basis::Heuristic,
    check: Check::Toolset(check),
    what: "A page's tools, or one tool's parameters, are named in more than one style.",
    why: "A model that has read `get_cart` is apt to write `add_item` for `addItem`.",
    fix: "Use one of snake_case, camelCase and kebab-case throughout.",
    bad: "register({ name: 'get_cart' });
register({ name: 'addItem' });",
    good: "register({ name: 'get_cart' });
register({ name: 'add_item' });",
};

/// A name of one word, or of several styles, shows none.
fn style(name: &str) -> Option<&'static str> {
    let has_hump =
        name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    match (name.trim_matches('_').contains('_'), name.contains('-'), has_hump) {
        (true, false, false) => Some("snake_case"),
        (false, true, false) => Some("kebab-case"),
        (false, false, true) => Some("camelCase"),
        _ => None,
    }
}

/// The first name that is not in the commonest style, and a sentence about all such.
fn strays<'a>(names: impl Iterator<Item = &'a str>) -> Option<(&'a str, String)> {
    let mut styles = BTreeMap::<_, Vec<_>>::new();
    for (name, style) in names.filter_map(|name| Some((name, style(name)?))) {
        styles.entry(style).or_default().push(name);
    }
    let usual = *styles.iter().max_by_key(|(_, names)| names.len())?.0;
    let model = quoted(styles.remove(usual)?[0]);
    let strays: Vec<_> = styles.into_values().flatten().collect();
    Some((strays.first()?, format!("{model} is in {usual}, unlike {}.", listed(&strays))))
}

fn check(tools: &[Registered], findings: &mut Findings<'_>) {
    // A frame's tools may be another author's, and a form's fields are named for its server.
    let own = || tools.iter().map(|each| &each.tool).filter(|tool| !tool.name.contains('~'));
    if let Some((name, sentence)) = strays(own().map(|tool| &*tool.name)) {
        findings.say(sentence).tool(name);
    }
    for tool in own().filter(|tool| tool.kind != Kind::Form) {
        let keys =
            tool.input_schema.value()["properties"].as_object().into_iter().flat_map(|known| known.keys());
        if let Some((_, sentence)) = strays(keys.map(String::as_str)) {
            findings.say(format!("The parameter {sentence}")).tool(&tool.name);
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_names(
        &RULE,
        &["get_cart", "addItem", "clear_cart"],
        &[r#""get_cart" is in snake_case, unlike "addItem"."#],
    );
    check_names(&RULE, &["get_cart", "checkout", "shop.add_item", "addItem~abc"], &[]);
    check_parameters(
        &RULE,
        json!({"max_price": {}, "minPrice": {}}),
        &[r#"The parameter "max_price" is in snake_case, unlike "minPrice"."#],
    );
}
