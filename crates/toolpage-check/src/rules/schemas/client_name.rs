use toolpage_core::Tool;
use toolpage_core::names::own_name;
use toolpage_core::portable::{LONGEST_NAME, is_plain, starts_well};

use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "client-name",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "WebMCP allows a tool's name, but some MCP clients, or the models' APIs behind them, refuse it.",
    why: "A bridge that passes the name on loses the tool in those clients. `toolpage mcp` renames it, so \
        your descriptions then name a tool that is not there.",
    fix: "Use up to 48 letters, digits, underscores and hyphens, and start with a letter.",
    bad: "name: 'cart.add'",
    good: "name: 'cart_add'",
};

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let name = own_name(&tool.name);
    if !name.chars().all(is_plain) {
        findings.say("Cursor, and OpenAI's and Anthropic's APIs, refuse a name with a dot.");
    }
    if name.len() > LONGEST_NAME {
        findings.say(format!("OpenAI's API refuses a name of over 64 characters and Cursor one of over 60, which these {} and the client's prefix can reach.", name.len()));
    }
    if !starts_well(name) {
        findings.say("Gemini's API refuses a name that starts with neither a letter nor an underscore.");
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_names(
        &RULE,
        &["cart.add", "3d", &"n".repeat(49), &"n".repeat(48), "cart-add~abc"],
        &[
            "Cursor, and OpenAI's and Anthropic's APIs, refuse a name with a dot.",
            "Gemini's API refuses a name that starts with neither a letter nor an underscore.",
            "OpenAI's API refuses a name of over 64 characters and Cursor one of over 60, which these 49 and the client's prefix can reach.",
        ],
    );
}
