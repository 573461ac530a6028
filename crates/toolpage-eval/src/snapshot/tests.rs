use serde_json::{Value, json};

use super::*;

/// A breaking change is marked `!`.
#[track_caller]
fn check(old: Value, new: Value, expected: &[&str]) {
    let contract =
        |terms| serde_json::from_value(json!({"toolpageSnapshot": 1, "tools": {"t": terms}})).unwrap();
    let (breaking, compatible) = tools::changes(&contract(old), &contract(new));
    let breaking = breaking.into_iter().map(|each| format!("! {}", each.change));
    assert_eq!(breaking.chain(compatible.into_iter().map(|each| each.change)).collect::<Vec<_>>(), expected);
}

#[track_caller]
fn check_parameter(old: Value, new: Value, expected: &[&str]) {
    let terms = |schema| json!({"inputSchema": {"properties": {"p": schema}}});
    check(terms(old), terms(new), expected);
}

#[test]
fn a_parameter_that_takes_less_is_breaking() {
    let (number, integer) = (json!({"type": "number"}), json!({"type": "integer"}));
    check_parameter(
        number.clone(),
        integer.clone(),
        &[r#"! input.p: type changed from "number" to "integer""#],
    );
    check_parameter(integer, number.clone(), &[r#"input.p: type changed from "integer" to "number""#]);
    check_parameter(
        json!({"enum": ["a", "b"]}),
        json!({"oneOf": [{"const": "c"}, {"const": "a"}]}),
        &[r#"! input.p: no longer allows "b""#, r#"input.p: now also allows "c""#],
    );
    check_parameter(
        json!({"items": {"minimum": 1, "maximum": 9}}),
        json!({"items": {"minimum": 0, "maximum": 5}}),
        &["! input.p[]: maximum changed from 9 to 5", "input.p[]: minimum changed from 1 to 0"],
    );
    check_parameter(json!({}), json!({"pattern": "a"}), &[r#"! input.p: pattern "a" was added"#]);
    check_parameter(
        json!({}),
        json!({"additionalProperties": false}),
        &["! input.p.*: is no longer allowed"],
    );
    let nullable = json!({"anyOf": [{"type": "null"}, number]});
    check_parameter(
        number.clone(),
        nullable.clone(),
        &[r#"input.p: the alternative {"type":"null"} was added"#],
    );
    check_parameter(nullable, number, &[r#"! input.p: the alternative {"type":"null"} was removed"#]);
}

#[test]
fn no_keyword_hides_behind_a_list_of_alternatives() {
    let (text, either) = (json!({"type": "string"}), json!([{"type": "string"}, {"type": "null"}]));
    check_parameter(json!({"anyOf": either}), json!({"oneOf": either}), &["! input.p: anyOf became oneOf"]);
    check_parameter(
        json!({"enum": [1, 2]}),
        json!({"enum": [1, 2], "anyOf": [{"const": 1}]}),
        &["! input.p: no longer allows 2"],
    );
    check_parameter(
        text.clone(),
        json!({"anyOf": [text], "maxLength": 1}),
        &[
            r#"! input.p: type "string" was added"#,
            "! input.p: maxLength 1 was added",
            r#"input.p: type "string" was removed"#,
        ],
    );
}

#[test]
fn order_and_references_are_no_change() {
    check_parameter(
        json!({"enum": [1, 2], "required": ["a", "b"]}),
        json!({"required": ["b", "a"], "enum": [2, 1]}),
        &[],
    );
    let tree = |most| json!({"inputSchema": {"$ref": "#/$defs/n", "$defs": {"n": {"maxItems": most, "items": {"$ref": "#"}}}}});
    check(json!({"inputSchema": {"maxItems": 2, "items": {"$ref": "#"}}}), tree(2), &[]);
    check(tree(2), tree(1), &["! input: maxItems changed from 2 to 1"]);
}

#[test]
fn inputs_and_outputs_break_in_their_own_ways() {
    let old = json!({"properties": {"gone": {}, "firm": {}, "loose": {}}, "required": ["loose"]});
    let new = json!({"properties": {"new": {}, "firm": {}, "loose": {}}, "required": ["firm"]});
    check(
        json!({"inputSchema": old, "outputSchema": old}),
        json!({"inputSchema": new, "outputSchema": new}),
        &[
            "! input.firm: is now required",
            "! input.gone: was removed",
            "! output.gone: was removed",
            "! output.loose: is no longer required",
            "input.loose: is no longer required",
            "input.new: was added",
            "output.firm: is now required",
            "output.new: was added",
        ],
    );
}

#[test]
fn a_lost_protection_is_breaking_and_wording_is_not() {
    check(
        json!({"description": "a", "annotations": {"consequentialHint": true}}),
        json!({"description": "b", "annotations": {"untrustedContentHint": true}}),
        &[
            "! consequentialHint was removed, so it now runs without approval",
            "untrustedContentHint was added",
            r#"description changed from "a" to "b""#,
        ],
    );
}
