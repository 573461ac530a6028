//! `key=value` arguments, each typed by the tool's schema.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Schema;
use super::place::Place;
use crate::integers::{self, Inexact};
use crate::limits;
use crate::text::{clip, quote};

/// One command-line argument: `key=text`, or `key:=JSON` to bypass the schema's types.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Argument {
    key: String,
    text: String,
    is_json: bool,
}

/// Arguments that make no input.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArgumentError {
    /// There is no `=`.
    #[error("{} is not key=value. Quote a value that has spaces, or give the whole input with --input.", quote(&clip(.0, 80)))]
    NotAPair(String),
    /// The text after `:=` is not JSON.
    #[error("the value after {}:= is not JSON. Use = for plain text.", quote(.0))]
    NotJson(String),
    /// A key that is not a list came twice.
    #[error("{} is given twice, but takes one value.", quote(.0))]
    Repeated(String),
    /// A number would not arrive as it is written.
    #[error(transparent)]
    Inexact(#[from] Inexact),
}

impl FromStr for Argument {
    type Err = ArgumentError;

    fn from_str(argument: &str) -> Result<Self, ArgumentError> {
        let pair = argument.split_once('=').filter(|(key, _)| !matches!(*key, "" | ":"));
        let (key, text) = pair.ok_or_else(|| ArgumentError::NotAPair(argument.to_owned()))?;
        let (key, is_json) = key.strip_suffix(':').map_or((key, false), |key| (key, true));
        Ok(Self { key: key.to_owned(), text: text.to_owned(), is_json })
    }
}

impl Place<'_> {
    /// Text that fits no allowed type stays text, for validation to object to.
    fn read(&self, text: &str) -> Result<Value, Inexact> {
        let choices =
            || self.keyword("enum").filter_map(Value::as_array).flatten().chain(self.keyword("const"));
        let parsed = serde_json::from_str::<Value>(text).ok().or_else(|| Self::loose_number(text));
        let fits = |value: &Value| match value {
            _ if choices().any(|choice| choice == text) => false,
            _ if choices().any(|choice| choice == value) => true,
            Value::Array(_) => self.allows("array"),
            Value::Object(_) => self.allows("object"),
            _ if self.allows("string") => false,
            Value::Number(_) => self.allows("number") || self.allows("integer"),
            Value::Bool(_) => self.allows("boolean"),
            Value::Null => self.allows("null"),
            Value::String(_) => false,
        };
        parsed.filter(fits).map_or_else(|| Ok(text.into()), |value| integers::check(text).map(|()| value))
    }

    /// Numbers that people write and JSON does not, such as `07`, `+3` and `.5`.
    fn loose_number(text: &str) -> Option<Value> {
        let whole = text.parse::<i64>().ok().map(Value::from);
        whole.or_else(|| serde_json::Number::from_f64(text.parse().ok()?).map(Value::Number))
    }

    fn insert(
        &self,
        object: &mut Map<String, Value>,
        key: &str,
        argument: &Argument,
        depth: usize,
    ) -> Result<(), ArgumentError> {
        let repeated = || ArgumentError::Repeated(argument.key.clone());
        if let Some((outer, inner)) = key.split_once('.')
            && !self.declares(key)
            && (self.member(outer).allows("object") || self.member(outer).declares(inner))
            && depth < limits::DEPTH
        {
            let nested = object.entry(outer).or_insert_with(|| Map::new().into());
            return self.member(outer).insert(
                nested.as_object_mut().ok_or_else(repeated)?,
                inner,
                argument,
                depth + 1,
            );
        }
        let place = self.member(key);
        let is_list = place.allows("array") && !argument.is_json;
        let mut value = if argument.is_json {
            let value = serde_json::from_str(&argument.text)
                .map_err(|_| ArgumentError::NotJson(argument.key.clone()))?;
            integers::check(&argument.text)?;
            value
        } else {
            place.read(&argument.text)?
        };
        if is_list && value.is_string() && (!place.allows("string") || object.contains_key(key)) {
            value = Value::Array(vec![place.item().read(&argument.text)?]);
        }
        match (object.get_mut(key), value) {
            (None, value) => drop(object.insert(key.to_owned(), value)),
            (Some(Value::Array(items)), Value::Array(more)) if is_list => items.extend(more),
            (Some(first), Value::Array(more)) if is_list => {
                *first = std::iter::once(first.take()).chain(more).collect()
            }
            _ => return Err(repeated()),
        }
        Ok(())
    }
}

impl Schema {
    /// Builds a tool's input. A value stays a string unless the schema asks for another type.
    pub fn input_from(&self, arguments: &[Argument]) -> Result<Value, ArgumentError> {
        let top = Place::new(self.value(), [self.value()]);
        let mut input = Map::new();
        for argument in arguments {
            top.insert(&mut input, &argument.key, argument, 0)?;
        }
        Ok(input.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn input(line: &str) -> Result<Value, ArgumentError> {
        let schema = Schema::new(json!({
            "properties": {
                "zip": {"type": "string"}, "n": {"$ref": "#/$defs/n"}, "ok": {"type": "boolean"},
                "id": {"type": ["string", "number"]}, "level": {"enum": [1, "2"]},
                "limit": {"anyOf": [{"type": "number"}, {"type": "null"}]},
                "sizes": {"type": "array", "items": {"type": "integer"}},
                "to": {"type": "object", "properties": {"zip": {"type": "string"}, "floor": {"type": "integer"}}},
                "a.b": {"type": "integer"}, "via": {"$ref": "#/$defs/a%20b"},
            },
            "$defs": {"n": {"type": "integer"}, "a b": {"type": "boolean", "$ref": "#/$defs/any"}, "any": {}},
        }));
        schema.input_from(&line.split(' ').map(str::parse).collect::<Result<Vec<_>, _>>()?)
    }

    #[test]
    fn values_take_their_type_from_the_schema() {
        for (line, expected) in [
            ("zip=01234 n=07 ok=true", json!({"zip": "01234", "n": 7, "ok": true})),
            ("zip=true id=1.10 other=5", json!({"zip": "true", "id": "1.10", "other": "5"})),
            ("zip= n=seven", json!({"zip": "", "n": "seven"})),
            ("zip=a=b other:=5", json!({"zip": "a=b", "other": 5})),
            ("level=1 limit=null", json!({"level": 1, "limit": null})),
            ("level=2 limit=.5", json!({"level": "2", "limit": 0.5})),
            (
                "via=true zip=100000000000000000000001",
                json!({"via": true, "zip": "100000000000000000000001"}),
            ),
            ("sizes=1", json!({"sizes": [1]})),
            ("sizes=[1,2] sizes=3", json!({"sizes": [1, 2, 3]})),
            ("to.zip=007 to.floor=2 a.b=1", json!({"to": {"zip": "007", "floor": 2}, "a.b": 1})),
        ] {
            assert_eq!(input(line).unwrap(), expected, "{line}");
        }
    }

    #[test]
    fn nothing_is_dropped_silently() {
        assert_eq!(input("zip=1 zip=2"), Err(ArgumentError::Repeated("zip".into())));
        assert_eq!(input("zip"), Err(ArgumentError::NotAPair("zip".into())));
        assert_eq!(input(":=1"), Err(ArgumentError::NotAPair(":=1".into())));
        for line in ["n=N", "n=+0N", "sizes=N", "sizes=[N]", "to.floor=-N", "other:=[N]"] {
            let refusal = input(&line.replace('N', "100000000000000000000001"));
            assert!(matches!(refusal, Err(ArgumentError::Inexact(_))), "{line}");
        }
        assert_eq!(input("n:=x"), Err(ArgumentError::NotJson("n".into())));
    }
}
