use std::collections::BTreeSet;

use toolpage_core::{Kind, Tool};

use crate::schema::{Part, parts};
use crate::text::listed;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unportable-keyword",
    severity: Severity::Note,
    basis: Basis::Fact,
    check: Check::Tool(check),
    what: "A schema relies on keywords that agents often drop, such as `oneOf`, `not` or `if`.",
    why: "Models' APIs take a subset of JSON Schema. What an agent removes to fit that, the model never \
        learns.",
    fix: "Use plain types and `enum`, say the rest in the description, and check it in `execute`.",
    bad: "when: { oneOf: [{ type: 'string' }, { type: 'number' }] }",
    good: "when: { type: 'string', description: 'A date as YYYY-MM-DD, or a year.' }",
};

/// The schemas of Gemini's `parameters` have `anyOf`, and none of these.
const BRANCHES: [&str; 2] = ["oneOf", "allOf"];
const OTHERS: [&str; 6] =
    ["not", "if", "patternProperties", "dependentSchemas", "dependentRequired", "prefixItems"];

/// Branches at the top are for `client-schema`. Beside an `enum` they only give titles, and with a null only say "optional".
fn is_relied_on(part: &Part<'_>, keyword: &str) -> bool {
    let is_optional = || {
        part.keywords[keyword].as_array().is_some_and(|branches| {
            branches.len() == 2 && branches.iter().any(|branch| branch["type"] == "null")
        })
    };
    OTHERS.contains(&keyword)
        || (BRANCHES.contains(&keyword)
            && !part.under.is_empty()
            && !part.keywords.contains_key("enum")
            && !is_optional())
}

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let parts = parts(tool.input_schema.value());
    let used = parts.iter().flat_map(|part| {
        part.keywords
            .keys()
            .filter(|keyword| is_relied_on(part, keyword))
            .map(|keyword| (keyword, &part.path))
    });
    let (keywords, paths): (BTreeSet<_>, BTreeSet<_>) = used.unzip();
    if !keywords.is_empty() && tool.kind != Kind::Form {
        let paths: Vec<_> = paths.into_iter().filter(|path| !path.is_empty()).collect();
        let place = if paths.is_empty() { String::new() } else { format!(", for {}", listed(&paths)) };
        findings.say(format!("The schema relies on {}{place}.", listed(&Vec::from_iter(keywords))));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_parameters(
        &RULE,
        json!({"when": {"oneOf": [{"type": "string"}, {"not": {}}]}}),
        &[r#"The schema relies on "not" and "oneOf", for "when"."#],
    );
    check_parameters(
        &RULE,
        json!({"not": {"enum": [1], "oneOf": [{"const": 1, "title": "One"}]}, "b": {"oneOf": [{"type": "string"}, {"type": "null"}]}, "c": {"anyOf": [{"type": "string"}, {"type": "number"}]}}),
        &[],
    );
}
