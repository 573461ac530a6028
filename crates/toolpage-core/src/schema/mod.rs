//! A page's JSON Schemas: checking values against them, typing `key=value` by them, and showing them.

mod arguments;
mod expansion;
mod explain;
mod place;
mod sample;
mod secrets;
mod signature;

use std::sync::{Arc, OnceLock};

use jsonschema::{PatternOptions, Validator};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

pub use arguments::{Argument, ArgumentError};
pub use place::Place;
pub use sample::{NoSample, Sample, Sampler};
pub use signature::{Parameter, Signature};

use crate::text::{clip, quote};
use crate::{json, limits};

/// Each bound keeps one pattern to milliseconds.
const REGEX_BACKTRACKS: usize = 100_000;
const REGEX_BYTES: usize = 4 << 20;
const DEEPEST_EXPLAINED: usize = 5;

/// A schema as a page gave it, which may be unusable. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Schema(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    value: Value,
    validator: OnceLock<Result<Checker, String>>,
}

#[derive(Debug)]
struct Checker {
    validator: Validator,
    /// It has alternatives that lead back to themselves. Explaining a mismatch then multiplies with every level.
    branches_recursively: bool,
}

impl Schema {
    /// Takes any JSON value. Whether it is a usable schema is worked out on first use.
    pub fn new(value: Value) -> Self {
        Self(Arc::new(Compiled { value, validator: OnceLock::new() }))
    }

    /// The schema of a tool that gave none.
    pub fn any_object() -> Self {
        Self::new(json!({"type": "object"}))
    }

    /// Takes JSON text from a page. Text that cannot be kept gives an unusable schema.
    pub fn from_text(text: &str) -> Self {
        match json::parse_lossy::<Value>(text) {
            Ok(value) if json::depth(&value) <= limits::DEPTH => Self::new(value),
            _ => Self::any_object().unusable(format!("it is not JSON of at most {} levels", limits::DEPTH)),
        }
    }

    fn unusable(self, problem: String) -> Self {
        let _ = self.0.validator.set(Err(problem));
        self
    }

    /// Marks the schema unusable if no object could satisfy it, since a tool's input is always an object.
    #[must_use]
    pub fn for_input(self) -> Self {
        let takes_objects = match self.value().get("type") {
            Some(Value::Array(types)) => types.contains(&json!("object")),
            Some(single) => single == "object",
            None => true,
        };
        if takes_objects { self } else { self.unusable("its type is not \"object\"".to_owned()) }
    }

    /// The schema itself.
    pub fn value(&self) -> &Value {
        &self.0.value
    }

    /// Why nothing can be checked against this schema, if that is so.
    pub fn problem(&self) -> Option<&str> {
        self.validator().as_ref().err().map(String::as_str)
    }

    /// Says what is wrong with `value`: each field, what was given and what is allowed.
    /// An unusable schema finds nothing wrong.
    pub fn objections(&self, value: &Value) -> Option<String> {
        let Checker { validator, branches_recursively } = self.validator().as_ref().ok()?;
        if validator.is_valid(value) {
            None
        } else if *branches_recursively && json::depth(value) > DEEPEST_EXPLAINED {
            Some(format!(
                "a part of it does not fit, too deep to say which. Each part has to fit: {}",
                clip(&self.summary(), 1000)
            ))
        } else {
            explain::all(validator.iter_errors(value), self.value())
        }
    }

    fn validator(&self) -> &Result<Checker, String> {
        self.0.validator.get_or_init(|| compile(self.value()))
    }
}

fn compile(schema: &Value) -> Result<Checker, String> {
    if !schema.is_object() {
        return Err("it is not an object".to_owned());
    }
    let is_recursive = expansion::check(schema).map_err(|error| error.to_string())?;
    let branches_recursively =
        is_recursive && ["anyOf", "oneOf", "allOf"].iter().any(|key| schema.to_string().contains(key));
    // Formats are annotations: pages use "time" and "uri" more loosely than JSON Schema defines them.
    build_validator(schema, false).map(|validator| Checker { validator, branches_recursively })
}

fn build_validator(schema: &Value, asserts_formats: bool) -> Result<Validator, String> {
    let patterns = PatternOptions::fancy_regex().backtrack_limit(REGEX_BACKTRACKS).size_limit(REGEX_BYTES);
    let options = jsonschema::options()
        .offline()
        .should_validate_formats(asserts_formats)
        .with_pattern_options(patterns);
    options.build(schema).map_err(|error| {
        let place = error.instance_path().to_string();
        let message = error.to_string();
        quote(&clip(&if place.is_empty() { message } else { format!("{place}: {message}") }, 200))
    })
}

/// What a reference such as `#/$defs/a%20b` points to in `root`.
fn pointed_to<'a>(reference: &str, root: &'a Value) -> Option<&'a Value> {
    root.pointer(&percent_decode_str(reference.strip_prefix('#')?).decode_utf8_lossy())
}

/// What the `$ref` of `schema` points to in `root`, which may have a `$ref` of its own.
pub(crate) fn referent<'a>(schema: &Value, root: &'a Value) -> Option<&'a Value> {
    pointed_to(schema.get("$ref")?.as_str()?, root)
}

/// Follows `$ref` within the same schema. Stops at one that leads nowhere or goes round.
pub fn resolve<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let chain = std::iter::successors(Some(schema), |schema| referent(schema, root));
    chain.take(limits::DEPTH).last().unwrap_or(schema)
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.value() == other.value()
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Schema {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(Self::new)
    }
}

/// An input schema in JSON, with the reason beside it where it is unusable.
pub(crate) mod flagged {
    use super::{Deserialize, Deserializer, Schema, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Flagged {
        input_schema: Schema,
        #[serde(skip_serializing_if = "Option::is_none")]
        schema_problem: Option<String>,
    }

    pub fn serialize<S: Serializer>(schema: &Schema, serializer: S) -> Result<S::Ok, S::Error> {
        Flagged { input_schema: schema.clone(), schema_problem: schema.problem().map(str::to_owned) }
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Schema, D::Error> {
        let Flagged { input_schema, schema_problem } = Flagged::deserialize(deserializer)?;
        Ok(schema_problem.into_iter().fold(input_schema, Schema::unusable))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_schemas_are_flagged_and_object_to_nothing() {
        let mut doubling = serde_json::Map::new();
        for level in 0..40 {
            let next = json!({"$ref": format!("#/$defs/d{}", level + 1)});
            doubling.insert(format!("d{level}"), json!({"allOf": [next, next]}));
        }
        doubling.insert("d40".into(), json!({}));
        for schema in [
            json!([1]),
            json!({"type": "banana"}),
            json!({"type": "string"}),
            json!({"type": "object", "properties": 7}),
            json!({"$ref": "https://schemas.invalid/a.json"}),
            json!({"$ref": "file:///schema.json"}),
            json!({"properties": {"a": {"pattern": "("}}}),
            json!({"$ref": "#/$defs/d0", "$defs": doubling}),
            json!({"allOf": vec![json!({"$ref": "#/$defs/long"}); 2000], "$defs": {"long": {"enum": Vec::from_iter(0..20_000)}}}),
        ] {
            let compiled = Schema::new(schema.clone()).for_input();
            assert!(compiled.problem().is_some(), "{schema}");
            assert_eq!(compiled.objections(&json!({"a": 1})), None);
        }
    }

    #[test]
    fn a_deep_mismatch_among_recursive_alternatives_is_refused_without_exploring_them() {
        let branch = |op| json!({"properties": {"args": {"items": {"$ref": "#"}}, "op": {"const": op}}, "type": "object"});
        let schema =
            Schema::new(json!({"oneOf": [branch("and"), branch("or"), branch("not"), {"type": "string"}]}));
        let nested = |leaf| (0..30).fold(leaf, |inner, _| json!({"args": [inner], "op": "and"}));
        assert_eq!(schema.objections(&nested(json!("x"))), None);
        assert!(schema.objections(&nested(json!(5))).unwrap().contains("does not fit"));
    }

    #[test]
    fn recursive_schemas_work() {
        let tree = Schema::new(json!({"properties": {"n": {"type": "integer"}, "next": {"$ref": "#"}}}));
        assert_eq!(tree.objections(&json!({"next": {"n": 1}})), None);
        assert!(tree.objections(&json!({"next": {"next": {"n": "x"}}})).unwrap().starts_with("next.next.n"));
        assert_eq!(Schema::new(json!({"$ref": "#"})).objections(&json!({})), None);
    }
}
