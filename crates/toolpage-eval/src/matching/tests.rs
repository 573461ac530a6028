use serde_json::{Value, json};

use super::*;
use crate::suite::Node;

#[track_caller]
fn check(expected: Value, actual: Value, explanation: &str) {
    let found = Matcher::read(&expected).unwrap().mismatches("it", &actual);
    assert_eq!(found.iter().map(Mismatch::to_string).collect::<Vec<_>>().join("; "), explanation);
}

#[test]
fn objects_are_subsets_and_all_else_is_exact() {
    check(json!({"a": {"b": 1}}), json!({"a": {"b": 1.0, "c": 2}, "d": 3}), "");
    check(json!({"a": [1, "2"]}), json!({"a": [1, 2]}), r#"it.a[1]: expected "2", got 2"#);
    let id = 1_u64 << 53;
    check(json!(id + 1), json!(id), "it: expected 9007199254740993, got 9007199254740992");
    check(json!([1]), json!([1, 2]), "it: expected 1 item, got 2: [1,2]");
    check(json!({}), json!([]), "it: expected an object, got []");
    check(json!({"a b": null}), json!({}), r#"it["a b"]: expected a value, got no such key"#);
    check(json!({"$gt": 1, "a": 2}), json!({"$gt": 1, "a": 2}), "");
}

#[test]
fn every_operator_has_to_hold() {
    check(json!({"$gt": 1, "$lte": 2}), json!(2), "");
    check(json!({"$gt": 1}), json!(1), "it: expected a number above 1, got 1");
    check(json!({"$gte": 1, "$lt": 2}), json!(2), "it: expected a number below 2, got 2");
    check(json!({"$gte": 1}), json!("5"), r#"it: expected a number of at least 1, got "5""#);
    check(json!({"$contains": "A"}), json!("a"), r#"it: expected a string that contains "A", got "a""#);
    check(json!({"$type": "object"}), json!(null), "it: expected a value of type object, got null");
    check(json!({"a": {"$any": true}}), json!({"a": null}), "");
    check(json!({"$eq": {"a": 1}}), json!({"a": 1, "b": 2}), r#"it: expected {"a":1}, got {"a":1,"b":2}"#);
}

#[test]
fn a_long_value_is_shown_by_its_start() {
    let shown = format!("it: expected 1, got \"{}…", "🍄".repeat(299));
    check(json!(1), json!("🍄".repeat(5_000)), &shown);
}

#[test]
fn patterns_are_javascripts() {
    for (pattern, text, matches) in [
        ("(?i)^colou?r$", "COLOR", true),
        (r"(?<=\$)(\d)\1", "$55", true),
        (r"^\d$", "٣", false),
        ("^.$", "🍄", false),
        ("(?u)^.$", "🍄", true),
        ("^🍄$", "🍄", true),
        ("(?y)b", "ab", false),
        ("(?s)a.b", "a\nb", true),
    ] {
        let matcher = Matcher::read(&json!({"$pattern": pattern})).unwrap();
        assert_eq!(matcher.matches(&json!(text)), matches, "{pattern}");
    }
}

/// A letter is a call, a capital an optional one, `(...)` an ordered group and `{...}` an unordered one.
fn nodes(text: &mut std::str::Chars) -> Vec<Node> {
    let mut all = Vec::new();
    while let Some(c) = text.next().filter(|c| !")}".contains(*c)) {
        all.push(match c {
            '(' => Node::Ordered(nodes(text)),
            '{' => Node::Unordered(nodes(text)),
            _ => Node::Call(Box::new(ExpectedCall {
                name: c.to_ascii_lowercase().into(),
                arguments: None,
                result: None,
                mock_output: None,
                optional: c.is_uppercase(),
            })),
        });
    }
    all
}

/// A pass is shown as its name, and a failure as `expected/actual`.
#[track_caller]
fn check_calls(expected: &str, made: &str, verdicts: &str) {
    let call = |name: char| ActualCall { name: name.into(), arguments: json!({}), result: Value::Null };
    let (nodes, calls) = (nodes(&mut expected.chars()), made.chars().map(call).collect::<Vec<_>>());
    let show = |verdict: Verdict| {
        let (expected, actual) =
            (verdict.expected.map_or("", |call| &call.name), verdict.actual.map_or("", |call| &call.name));
        if verdict.passed { actual.to_owned() } else { format!("{expected}/{actual}") }
    };
    assert_eq!(judge(Some(&nodes), &calls).into_iter().map(show).collect::<Vec<_>>().join(" "), verdicts);
}

#[test]
fn calls_are_paired_by_position_and_by_group() {
    check_calls("ab", "ba", "a/b b/a");
    check_calls("ab", "a", "a b/");
    check_calls("a", "ab", "a /b");
    check_calls("aBc", "ac", "a c");
    check_calls("aBc", "abc", "a b c");
    check_calls("{abc}d", "cxad", "c b/x a d");
    check_calls("{(ab)(cd)e}", "cdeab", "c d e a b");
    check_calls("{(ab)c}", "acb", "a b/c c/b");
    check_calls("", "a", "/a");
}

#[test]
fn an_optional_call_takes_nothing_that_a_required_one_needs() {
    check_calls("Aa", "a", "a");
    check_calls("{Aa}", "a", "a");
    check_calls("{aB}c", "ac", "a c");
    check_calls("{(aB)b}", "ab", "a b");
    check_calls("{Aab}", "a", "a b/");
}

#[test]
fn the_largest_nested_group_is_judged_without_trying_every_order() {
    check_calls("{(ab)cdefghijklmnop}", "ponmlkjixgfedcab", "p o n m l k j i h/x g f e d c a b");
}
