use toolpage_core::Tool;

use crate::schema::texts;
use crate::text::hidden::{hidden, untagged};
use crate::text::quoted;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "hidden-characters",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A name, title, description or schema has characters that a person cannot see. Those that emoji and \
        the world's scripts need are allowed.",
    why: "A model reads them and a reviewer does not, so they can carry instructions. In a name or a value \
        they make calls fail.",
    fix: "Delete them. If you did not put them there, find out what did.",
    bad: "description: 'Returns the menu.\\u{e0050}\\u{e0061}\\u{e0079}'",
    good: "description: 'Returns the menu.'",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    for (part, texts) in texts(tool) {
        let found: Vec<_> = texts.into_iter().flat_map(hidden).collect();
        let Some(first) = found.first() else { continue };
        let spelt: String = found.iter().copied().filter_map(untagged).collect();
        let (count, code) = (found.len(), u32::from(*first));
        findings.say(match count {
            1 => format!("The {part} has the hidden character U+{code:04X}."),
            _ if spelt.is_empty() => {
                format!("The {part} has {count} hidden characters, the first being U+{code:04X}.")
            }
            _ => format!("The {part} has hidden characters that spell {}.", quoted(&spelt)),
        });
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_description(
        &RULE,
        "Menu.\u{e0050}\u{e0061}\u{e0079}",
        &[r#"The description has hidden characters that spell "Pay"."#],
    );
    check_description(&RULE, "שלום \u{202e}yap", &["The description has the hidden character U+202E."]);
    check_parameters(
        &RULE,
        json!({"si\u{200b}z\u{200d}e": {}}),
        &["The input schema has 2 hidden characters, the first being U+200B."],
    );
    for text in [
        "👩\u{200d}🍳 ❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3}",
        "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
        "می\u{200c}خواهم\u{200f}",
        "ค้นหา\u{200b}เมนู",
        "Speise\u{ad}karte\r\n\t",
    ] {
        check_description(&RULE, text, &[]);
    }
}
