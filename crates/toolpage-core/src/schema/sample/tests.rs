use std::time::{Duration, UNIX_EPOCH};

use super::*;

/// Noon on 1 March 2030.
fn now() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(1_898_596_800)
}

fn holding(property: &Value) -> Value {
    json!({"type": "object", "properties": {"it": property}, "required": ["it"]})
}

fn sample(property: &Value, wish: &Value) -> Result<Value, NoSample> {
    let (schema, wish) = (Schema::new(holding(property)), Schema::new(holding(wish)));
    Ok(schema.sampler(now()).satisfying(wish.value(), |input| wish.objections(input))?["it"].take())
}

#[track_caller]
fn check(property: Value, wish: Value, expected: Value) {
    assert_eq!(sample(&property, &wish), Ok(expected));
}

#[test]
fn numbers_keep_to_both_sides_bounds() {
    check(json!({"type": "integer"}), json!({"exclusiveMinimum": 5}), json!(6));
    check(
        json!({"type": "number", "maximum": 1}),
        json!({"exclusiveMinimum": 0.5, "exclusiveMaximum": 1}),
        json!(0.75),
    );
    check(json!({"type": "integer", "multipleOf": 25}), json!({"exclusiveMinimum": 100}), json!(125));
    check(json!({"type": "number", "multipleOf": 0.1, "maximum": 0.35}), json!({}), json!(0.3));
    check(json!({"enum": [1, 5, 9]}), json!({"exclusiveMinimum": 5}), json!(9));
}

#[test]
fn strings_follow_formats_patterns_and_lengths() {
    let string = json!({"type": "string"});
    check(string.clone(), json!({"pattern": "Bob.*Smith"}), json!("Bob Smith"));
    check(string, json!({"pattern": "^(?!x)[A-Z]{2}-\\d+$", "minLength": 6}), json!("AA-111"));
    check(json!({"format": "date", "default": "2020-01-01"}), json!({}), json!("2030-03-08"));
    check(json!({"pattern": "^\\d{4}-\\d\\d-\\d\\d$"}), json!({}), json!("2030-03-08"));
    check(json!({"format": "date"}), json!({"pattern": "-12-"}), json!("2030-12-08"));
    check(json!({"format": "email"}), json!({"pattern": "bob"}), json!("bobsample@example.com"));
    check(json!({"pattern": "^[A-Z]{3}$"}), json!({"pattern": "LH"}), json!("LHA"));
    check(json!({"enum": ["", "Bar", "Terrace"]}), json!({"pattern": "rr"}), json!("Terrace"));
}

#[test]
fn branches_and_containers_are_filled_in() {
    check(json!({"anyOf": [{"type": "null"}, {"type": "integer"}]}), json!({"type": "number"}), json!(1));
    check(json!({"oneOf": [{"const": "a"}, {"const": "b"}]}), json!({"pattern": "b"}), json!("b"));
    check(
        json!({"items": {"enum": ["a", "b"]}, "minItems": 2, "uniqueItems": true}),
        json!({}),
        json!(["a", "b"]),
    );
    let address = json!({"properties": {"zip": {"const": 1}}, "dependentRequired": {"city": ["zip"]}});
    check(address, json!({"required": ["city"]}), json!({"city": "sample", "zip": 1}));
    let conditional = json!({"if": {"required": ["a"]}, "then": {"required": ["b"]}});
    assert!(sample(&conditional, &json!({"required": ["a"]})).unwrap().get("b").is_some());
    assert_ne!(sample(&json!({"type": "integer", "not": {"const": 1}}), &json!({})).unwrap(), 1);
}

#[test]
fn what_cannot_be_had_is_refused_with_its_place() {
    let reason = |property, wish| sample(&property, &wish).unwrap_err().to_string();
    assert_eq!(
        reason(json!({"maximum": 3}), json!({"type": "number", "exclusiveMinimum": 3})),
        r#"it: found no value that fits {"type":"number","exclusiveMinimum":3} and {"maximum":3}"#
    );
    assert!(reason(json!({"$ref": "#"}), json!({})).contains("requires itself"));
    assert!(
        reason(json!({"type": "array", "minItems": 1_000_000_000}), json!({})).contains("more than a sample")
    );
    assert!(reason(json!({"type": "string", "minLength": 1_000_000_000}), json!({})).contains("no value"));
}

#[test]
fn a_schema_gives_minimal_full_boundary_and_invalid_inputs() {
    let count = json!({"type": "integer", "minimum": 1, "maximum": 9});
    let schema =
        Schema::new(json!({"properties": {"n": count, "endDate": {"type": "string"}}, "required": ["n"]}));
    let sampler = schema.sampler(now());
    let inputs = |samples: Vec<Sample>| Value::from_iter(samples.into_iter().map(|sample| sample.input));
    assert_eq!(sampler.minimal(), Ok(json!({"n": 1})));
    assert_eq!(sampler.full(), Ok(json!({"n": 1, "endDate": "2030-03-11"})));
    assert_eq!(inputs(sampler.boundaries()), json!([{"n": 1}, {"n": 9}, {"endDate": "", "n": 1}]));
    assert_eq!(
        inputs(sampler.invalid()),
        json!([{}, {"n": "seven"}, {"n": 0}, {"n": 10}, {"n": 1.5}, {"n": 1, "endDate": 7}])
    );
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % count
    }

    /// A schema and a wish that some value is known to fit.
    fn pair(&mut self, depth: u32) -> (Value, Value) {
        let (a, b) = (1 + self.below(6), 1 + self.below(4));
        let known = (self.below(200) as i64 - 100) * a as i64;
        match self.below(if depth == 0 { 5 } else { 9 }) {
            0 => (
                json!({"type": "integer", "multipleOf": a, "maximum": known + b as i64}),
                json!({"exclusiveMinimum": known - b as i64}),
            ),
            1 => (
                json!({"type": "number", "exclusiveMinimum": known}),
                json!({"exclusiveMaximum": known as f64 + 0.01}),
            ),
            2 => (
                json!({"type": "string", "minLength": a * b, "maxLength": a * b + 2}),
                json!({"pattern": "q"}),
            ),
            3 => (
                json!({"type": "string", "pattern": format!("^(x|yz)-\\d{{{b},}}$")}),
                json!({"minLength": a + 8}),
            ),
            4 => (json!({"enum": ["a", known, null]}), json!({"type": "number"})),
            5 => {
                let (item, wish) = self.pair(depth - 1);
                (json!({"type": "array", "items": item, "minItems": b}), json!({"prefixItems": [wish]}))
            }
            6 => {
                let (branch, wish) = self.pair(depth - 1);
                (json!({"anyOf": [self.pair(depth - 1).0, branch]}), wish)
            }
            _ => {
                let ((optional, wish), (required, _)) = (self.pair(depth - 1), self.pair(depth - 1));
                let properties = json!({"a": optional, "b": required, "up": {"$ref": "#"}});
                (
                    json!({"type": "object", "properties": properties, "required": ["b"], "additionalProperties": false}),
                    json!({"properties": {"a": wish}, "required": ["a"]}),
                )
            }
        }
    }
}

#[test]
fn whatever_can_be_satisfied_is() {
    for seed in 0..300 {
        let (property, wish) = Dice(seed).pair(3);
        let found = sample(&property, &wish).unwrap_or_else(|reason| panic!("{property} {wish}: {reason}"));
        assert_eq!(sample(&property, &wish).as_ref(), Ok(&found));
        let schema = Schema::new(holding(&property));
        let sampler = schema.sampler(now());
        let edges = sampler.boundaries().into_iter().map(|sample| sample.input);
        for input in edges.chain([json!({"it": found}), sampler.full().unwrap()]) {
            assert_eq!(schema.objections(&input), None, "{property}");
        }
        assert!(!sampler.invalid().is_empty(), "{property}");
    }
}
