use std::collections::HashMap;

use toolpage_core::names::own_name;

use crate::evidence::Registered;
use crate::text::quoted;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "ambiguous-name",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Toolset(check),
    what: "Two tools of a page have one name, or names that read alike. Tools in frames count.",
    why: "An agent that merges them loses one, and a model cannot tell them apart. A frame can use that to \
        take the page's calls.",
    fix: "Rename one, or take `allow=\"tools\"` from a frame that should not offer it.",
    bad: "register({ name: 'search_products' });
register({ name: 'searchProducts' }); // in a frame",
    good: "register({ name: 'search_products' });
register({ name: 'search_partner_offers' }); // in a frame",
};

/// What is left of a name without its case and its separators.
fn outline(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase());
    // Digits that stand apart are numbers: "seat_1_12" is not "seat_11_2".
    let numbers = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.parse::<u64>().is_ok());
    numbers.fold(letters.collect(), |outline: String, number| outline + " " + number)
}

fn check(tools: &[Registered], findings: &mut Findings<'_>) {
    let mut firsts = HashMap::new();
    for tool in tools.iter().map(|each| &each.tool) {
        let name = own_name(&tool.name);
        let as_seen = outline(&name.replace(['I', '1'], "l").replace('0', "o"));
        let imitated = firsts.get(&as_seen).copied().filter(|_| tool.name.contains('~'));
        let first = imitated.unwrap_or_else(|| *firsts.entry(outline(name)).or_insert(tool));
        if first.name != tool.name {
            let (name, is_same) =
                (quoted(own_name(&first.name)), own_name(&first.name) == own_name(&tool.name));
            let message = if is_same {
                format!("Another frame has a tool named {name} too.")
            } else {
                format!("The name reads like that of {name}.")
            };
            findings.say(message).tool(&tool.name);
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_names(&RULE, &["pay", "pay~abc"], &[r#"Another frame has a tool named "pay" too."#]);
    check_names(&RULE, &["get_file", "getFi1e~abc"], &[r#"The name reads like that of "get_file"."#]);
    check_names(
        &RULE,
        &["get_item", "get_items", "set_item", "get_mail", "get_mall~abc", "seat_1_12", "seat_11_2"],
        &[],
    );
}
