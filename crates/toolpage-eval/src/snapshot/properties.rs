use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use toolpage_core::Schema;
use toolpage_testing::{awkward_text, json, seeded};

use super::keywords::Effect;
use super::schemas::differences;
use super::*;

/// A keyword each, to make schemas of.
fn keywords() -> Vec<Value> {
    let all = json!([
        {"type": "string"}, {"type": "number"}, {"type": "integer"}, {"type": ["string", "null"]},
        {"minimum": 1}, {"minimum": 2}, {"maximum": 1}, {"multipleOf": 2}, {"maxLength": 1}, {"pattern": "b"},
        {"enum": [1, "a"]}, {"enum": [1, 2, "a"]}, {"const": 1}, {"description": "d"}, {"required": ["a"]},
        {"anyOf": [{"type": "string"}, {"type": "null"}]}, {"oneOf": [{"type": "number"}, {"type": "string"}]},
        {"anyOf": [{"type": "number"}, {"type": "integer"}]}, {"anyOf": [{"const": 1}, {"const": 2}]},
        {"allOf": [{"minimum": 2}]}, {"items": {"type": "string"}}, {"items": {"$ref": "#"}}, {"maxItems": 1},
    ]);
    serde_json::from_value(all).unwrap()
}

fn merged(keywords: &[Value]) -> Value {
    keywords.iter().flat_map(|each| each.as_object().unwrap().clone()).collect()
}

fn listing(description: &str, schema: &Value) -> Listing {
    let tool = json!({
        "name": "t", "title": "", "description": description, "kind": "script", "origin": "https://a.test",
        "inputSchema": {"properties": {"p": schema}}, "outputSchema": {"const": schema}, "annotations": {},
    });
    serde_json::from_value(json!({"url": "https://a.test/", "runtime": "native", "tools": [tool]})).unwrap()
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_snapshot_that_was_written_equals_its_page(description in awkward_text(), schema in json()) {
        let current = Contract::of(&listing(&description, &schema));
        let kept = serde_json::from_str(&current.text()).unwrap();
        prop_assert_eq!(tools::changes(&kept, &current), (Vec::new(), Vec::new()));
    }

    #[test]
    fn a_compatible_change_refuses_no_input_that_was_allowed(
        old in vec(select(keywords()), 0..3),
        added in vec(select(keywords()), 0..3),
        kept: Index,
    ) {
        let new = merged(&[&old[..kept.index(old.len() + 1)], &added].concat());
        let old = merged(&old);
        let is_breaking = |(effect, _): &(Effect, String)| matches!(effect, Effect::Narrowed | Effect::Required);
        if !differences("input", &old, &new).iter().any(is_breaking) {
            let (before, after) = (Schema::new(old.clone()), Schema::new(new.clone()));
            for value in json!([0, 1, 1.5, 2, 3, "a", "bb", null, [], [1], ["a", "bb"], {}, {"a": 1}]).as_array().unwrap() {
                let is_lost = before.objections(value).is_none() && after.objections(value).is_some();
                prop_assert!(!is_lost, "{value} fits {old} and not {new}");
            }
        }
    }
}
