use toolpage_core::Tool;
use toolpage_core::text::closest;

use crate::schema::parts;
use crate::text::quoted;
use crate::text::words::is_in;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unknown-keyword",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A schema has a misspelt keyword, or a parameter outside `properties`.",
    why: "JSON Schema passes over a key that it does not know, so the constraint or the parameter is \
        silently lost.",
    fix: "Put parameters under `properties`.",
    bad: "inputSchema: { query: { type: 'string', maxlength: 80 } }",
    good: "inputSchema: { type: 'object', properties: { query: { type: 'string', maxLength: 80 } } }",
};

const KEYWORDS: &str = "type enum const default description title examples format pattern properties required items \
    minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems \
    minProperties maxProperties additionalProperties patternProperties propertyNames prefixItems contains anyOf oneOf allOf";
/// Keywords that are too rare to suggest, and extensions in common use.
const OTHERS: &str = "not if then else definitions dependencies dependentRequired dependentSchemas additionalItems \
    unevaluatedItems unevaluatedProperties minContains maxContains contentSchema contentEncoding contentMediaType readOnly \
    writeOnly deprecated nullable example enumNames enumTitles enumDescriptions propertyOrdering formatMinimum formatMaximum";

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    for part in parts(tool.input_schema.value()) {
        let is_unknown = |key: &str| {
            !is_in(KEYWORDS, key)
                && !is_in(OTHERS, key)
                && !key.starts_with(['$', '~', '_'])
                && !key.starts_with("x-")
        };
        for (key, value) in part.keywords.iter().filter(|(key, _)| is_unknown(key)) {
            let (name, label) = (quoted(key), part.label());
            let is_slip = |likely: &&str| {
                likely.len().abs_diff(key.len()) <= 2 || matches!(&**key, "min" | "max" | "desc")
            };
            if value["type"].is_string() {
                findings
                    .say(format!("{name} looks like a parameter, but is outside the properties of {label}."));
            } else if let Some(likely) = closest(key, KEYWORDS.split(' ')).filter(is_slip) {
                findings
                    .say(format!("{name} in {label} is not a keyword of JSON Schema."))
                    .fix(format!("Did you mean {}?", quoted(likely)));
            }
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_schema(
        &RULE,
        json!({"query": {"type": "string"}}),
        &[r#""query" looks like a parameter, but is outside the properties of the schema."#],
    );
    check_parameters(
        &RULE,
        json!({"q": {"maxlength": 8}}),
        &[r#""maxlength" in "q" is not a keyword of JSON Schema."#],
    );
    check_parameters(
        &RULE,
        json!({"typo": {"example": {"type": "a"}, "x-ui": {"type": "slider"}, "unit": "kg", "patternHint": "a"}}),
        &[],
    );
}
