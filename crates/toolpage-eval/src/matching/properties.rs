use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use toolpage_testing::{awkward_text, damaged_text, json, seeded};

use super::*;
use crate::suite::Node;

fn matcher(source: Value) -> Matcher {
    Matcher::read(&source).unwrap()
}

/// Few keys and values, so that two of these often come close. Some are constraints.
fn small_value() -> impl Strategy<Value = Value> {
    let constraints =
        [json!({"$gt": 0}), json!({"$type": "array"}), json!({"$contains": "a"}), json!({"$any": 1})];
    let leaves = [json!(0), json!(1), json!(1.0), json!("a"), json!(null)].into_iter().chain(constraints);
    select(Vec::from_iter(leaves)).prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            vec(("[ab]", inner), 0..3).prop_map(Value::from_iter)
        ]
    })
}

fn node() -> impl Strategy<Value = Node> {
    let call = ("[ab]", proptest::option::of(0..2), any::<bool>()).prop_map(|(name, n, optional)| {
        let arguments = n.map(|n| matcher(json!({"n": n})));
        Node::Call(Box::new(ExpectedCall { name, arguments, result: None, mock_output: None, optional }))
    });
    call.prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Node::Ordered),
            vec(inner, 0..4).prop_map(Node::Unordered)
        ]
    })
}

fn actual() -> impl Strategy<Value = ActualCall> {
    ("[ab]", 0..2).prop_map(|(name, n)| ActualCall { name, arguments: json!({"n": n}), result: Value::Null })
}

/// Tries every choice of optional calls and every order.
fn allows(nodes: &[Node], calls: &[ActualCall]) -> bool {
    let Some((first, rest)) = nodes.split_first() else { return calls.is_empty() };
    match first {
        Node::Call(call) => {
            (call.optional && allows(rest, calls))
                || calls.split_first().is_some_and(|(next, later)| call.matches(next) && allows(rest, later))
        }
        Node::Ordered(members) => allows(&[members, rest].concat(), calls),
        Node::Unordered(members) if members.is_empty() => allows(rest, calls),
        Node::Unordered(members) => (0..members.len()).any(|index| {
            let mut others = members.clone();
            let next = others.remove(index);
            allows(&[&[next, Node::Unordered(others)], rest].concat(), calls)
        }),
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn calls_pass_when_some_order_and_choice_gives_them(nodes in vec(node(), 0..3), calls in vec(actual(), 0..4)) {
        prop_assume!(nodes.iter().flat_map(Node::calls).count() <= 7);
        let verdicts = judge(Some(&nodes), &calls);
        prop_assert_eq!(verdicts.iter().all(|verdict| verdict.passed), allows(&nodes, &calls));
        let judged: Vec<_> = verdicts.iter().filter_map(|verdict| verdict.actual).cloned().collect();
        prop_assert_eq!(judged, calls.clone());
    }

    #[test]
    fn a_value_equals_itself(value in json()) {
        let exactly = matcher(json!({"$eq": value}));
        prop_assert!(exactly.matches(&value));
        if let Ok(plain) = Matcher::read(&value) {
            prop_assert!(!plain.is_literal() || plain.matches(&value));
        }
    }

    #[test]
    fn a_matcher_agrees_with_its_reasons_and_with_its_schema(source in small_value(), value in small_value()) {
        let matcher = matcher(source);
        let matches = matcher.matches(&value);
        prop_assert_eq!(matcher.mismatches("it", &value).is_empty(), matches);
        prop_assert_eq!(toolpage_core::Schema::new(matcher.schema()).objections(&value).is_none(), matches);
    }

    #[test]
    fn an_escaped_pattern_finds_what_contains_does(part in awkward_text(), around in awkward_text(), has_it: bool) {
        let text = json!(if has_it { format!("{around}{part}{around}") } else { around });
        let (pattern, contains) = (json!({"$pattern": regress::escape(&part)}), json!({"$contains": part}));
        prop_assert_eq!(matcher(pattern).matches(&text), matcher(contains).matches(&text));
    }

    #[test]
    fn a_damaged_pattern_is_refused_or_gives_one_verdict(
        source in damaged_text(select(&[r"(?u)^(?<a>\p{Nd}+)\k<a>[^\d-]{1,3}$", r"(?i)(?<!\$)(a|b*?)+\b😀"][..]).prop_map(String::from)),
        text in awkward_text(),
    ) {
        if let Ok(pattern) = Matcher::read(&json!({"$pattern": source})) {
            let found = pattern.mismatches("it", &json!(text));
            prop_assert_eq!(found.is_empty(), pattern.matches(&json!(text)));
            prop_assert!(found.iter().all(|mismatch| !mismatch.expected.ends_with("(simplify the pattern)")));
        }
    }
}
