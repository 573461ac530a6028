use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};
use toolpage_testing::{awkward_text, json, seeded};

use super::text::{is_all_visible, misleading_text};
use crate::Schema;
use crate::portable::portable;
use crate::schema::Argument;

const KEYS: [&str; 3] = ["a", "b", "c[]"];

fn joined(parts: Vec<Value>) -> Value {
    parts.iter().filter_map(Value::as_object).flat_map(Map::clone).collect()
}

/// Schemas over few keys and values, so that their keywords meet each other and [`small_value`] often fits.
fn subschema(references: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let mut simple = vec![
        json!({"type": "integer"}),
        json!({"type": "array"}),
        json!({"type": ["null"]}),
        json!({"type": ["string", "null"]}),
        json!({"minimum": 1}),
        json!({"minimum": 2}),
        json!({"enum": [0, "x"]}),
        json!({"const": 2}),
        json!({"required": ["a"]}),
        json!({"additionalProperties": false}),
        json!({"description": "A."}),
    ];
    simple.extend(references.iter().map(|name| json!({"$ref": format!("#/$defs/{name}")})));
    let leaf = select(simple);
    vec(leaf.clone(), 0..3).prop_map(joined).prop_recursive(2, 12, 3, move |inner| {
        let keyword = prop_oneof![
            3 => leaf.clone(),
            3 => (select(&KEYS[..]), inner.clone()).prop_map(|(key, schema)| json!({"properties": {key: schema}})),
            1 => (select(&["items", "additionalProperties", "not"][..]), inner.clone()).prop_map(|(key, schema)| json!({key: schema})),
            2 => (select(&["allOf", "allOf", "anyOf", "oneOf", "prefixItems"][..]), vec(inner, 1..3)).prop_map(|(key, all)| json!({key: all})),
        ];
        vec(keyword, 1..4).prop_map(joined)
    })
}

fn schema() -> impl Strategy<Value = Value> {
    (subschema(&["p", "q"]), subschema(&["q"]), subschema(&[]))
        .prop_map(|(it, p, q)| json!({"properties": {"it": it}, "$defs": {"p": p, "q": q}}))
}

fn small_value() -> impl Strategy<Value = Value> {
    select(vec![json!(0), json!(1), json!(2), json!("x"), json!(null)]).prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            vec((select(&KEYS[..]), inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

/// A schema that gives each part of `value` its type.
fn types_of(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            let properties: Value = members.iter().map(|(key, member)| (key, types_of(member))).collect();
            json!({"type": "object", "properties": properties})
        }
        _ => json!({"type": crate::Json::from(value).type_name()}),
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn an_exact_portable_schema_judges_as_the_pages_does(given in schema(), values in vec(small_value(), 12)) {
        let given = Schema::new(given);
        let cut = portable(&given);
        let sent = Schema::new(cut.schema.into());
        let text = sent.value().to_string();
        prop_assert!(!["$ref", "allOf", "oneOf", "c[]"].iter().any(|word| text.contains(word)), "{text}");
        prop_assert_eq!((given.problem(), sent.problem()), (None, None));
        for input in values.iter().filter(|_| cut.is_exact).map(|value| json!({"it": value})) {
            prop_assert_eq!(sent.objections(&input).is_none(), given.objections(&input).is_none(), "{} {}", text, input);
        }
    }

    #[test]
    fn any_json_becomes_a_usable_schema_of_an_object(keyword in select(&["properties", "anyOf", "type", "required", "enum", "$ref"][..]), value in json()) {
        let sent = Schema::new(portable(&Schema::new(json!({keyword: value})).for_input()).schema.into()).for_input();
        prop_assert!(sent.problem().is_none() && sent.value()["properties"].is_object());
    }

    #[test]
    fn a_signature_and_an_objection_show_every_character(key in misleading_text(), text in misleading_text(), other in subschema(&[])) {
        let property = json!({"enum": [text, 1], "description": text});
        let schema = Schema::new(json!({"properties": {&key: property, "other!": other}, "additionalProperties": false}));
        let signature = schema.signature();
        prop_assert!(is_all_visible(&signature.to_string()));
        let name = signature.parameters[0].name.strip_suffix('?').unwrap();
        prop_assert!(name == key || serde_json::from_str::<String>(name).unwrap() == key);
        let objections = schema.objections(&json!({&key: [text], format!("{key}?"): 1})).unwrap();
        prop_assert!(is_all_visible(&objections), "{objections}");
    }

    #[test]
    fn arguments_give_the_input_that_they_spell(members in proptest::collection::btree_map("[a-zé._-]{1,4}", json(), 0..4)) {
        let input = Value::from_iter(members.clone());
        let schema = Schema::new(types_of(&input));
        let typed = members.iter().map(|(key, value)| format!("{key}={}", crate::Json::from(value).plain()));
        let raw = members.iter().map(|(key, value)| format!("{key}:={value}"));
        for line in [typed.collect::<Vec<_>>(), raw.collect()] {
            let arguments: Vec<Argument> = line.iter().map(|argument| argument.parse().unwrap()).collect();
            let expected = crate::integers::check(&input.to_string()).ok().map(|()| &input);
            prop_assert_eq!(schema.input_from(&arguments).ok(), expected.cloned());
        }
    }

    #[test]
    fn without_a_type_an_argument_stays_its_text(text in awkward_text()) {
        let argument: Argument = format!("key={text}").parse().unwrap();
        prop_assert_eq!(Schema::any_object().input_from(&[argument]), Ok(json!({"key": text})));
    }
}
