//! A schema cut down to what every client and provider accepts, since one odd schema can cost the whole list.
//! Input is still checked against the page's own.

use serde_json::{Map, Value, json};

use crate::Schema;
use crate::schema::resolve;
use crate::text::defuse;

const DEEPEST: usize = 8;
const MOST_SUBSCHEMAS: usize = 500;
const LONGEST: usize = 32 << 10;

const COPIED: [&str; 18] = [
    "default",
    "enum",
    "const",
    "examples",
    "format",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
];
/// Leaving these out changes nothing for a caller. An `x-mcp-header` would let a page steer the client's HTTP headers.
const UNNEEDED: [&str; 9] =
    ["$schema", "$id", "$comment", "$defs", "definitions", "readOnly", "writeOnly", "deprecated", "nullable"];

/// An input schema that can be sent anywhere.
pub struct Portable {
    /// Always of an object, and with no references.
    pub schema: Map<String, Value>,
    /// It allows exactly what the page's does.
    pub is_exact: bool,
}

struct Rewrite<'a> {
    root: &'a Value,
    budget: usize,
    is_exact: bool,
}

/// Cuts `schema` down.
pub fn portable(schema: &Schema) -> Portable {
    let root = schema.value();
    let mut rewrite = Rewrite { root, budget: MOST_SUBSCHEMAS, is_exact: true };
    let mut top = if schema.problem().is_none() { rewrite.schema(root, 0) } else { rewrite.anything() };
    for branch in top.shift_remove("anyOf").iter().filter_map(Value::as_array).flatten() {
        rewrite.is_exact = false;
        let properties = top.entry("properties").or_insert_with(|| json!({})).as_object_mut();
        properties
            .into_iter()
            .for_each(|all| all.extend(branch["properties"].as_object().cloned().unwrap_or_default()));
    }
    if top.shift_remove("enum").or(top.shift_remove("const")).is_some()
        || Value::from(top.clone()).to_string().len() > LONGEST
    {
        top = rewrite.anything();
    }
    top.insert("type".to_owned(), "object".into());
    top.entry("properties").or_insert_with(|| json!({}));
    Portable { schema: top, is_exact: rewrite.is_exact }
}

/// Anthropic's API refuses a whole request over one other key.
pub fn is_plain_key(key: &str) -> bool {
    (1..=64).contains(&key.len()) && key.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.-".contains(&b))
}

impl Rewrite<'_> {
    fn anything(&mut self) -> Map<String, Value> {
        self.is_exact = false;
        Map::new()
    }

    fn schema(&mut self, schema: &Value, depth: usize) -> Map<String, Value> {
        let keywords = schema.as_object().filter(|_| depth <= DEEPEST && self.budget > 0);
        let Some(keywords) = keywords else {
            return if *schema == true { Map::new() } else { self.anything() };
        };
        self.budget -= 1;
        let mut out = Map::new();
        for (key, value) in keywords {
            match (key.as_str(), value) {
                ("$ref", _) if resolve(schema, self.root).get("$ref").is_none() => {
                    let target = self.schema(resolve(schema, self.root), depth + 1);
                    merge(&mut out, target);
                }
                ("allOf", Value::Array(parts)) => {
                    self.is_exact &= parts.len() == 1;
                    parts.iter().for_each(|part| merge(&mut out, self.schema(part, depth + 1)));
                }
                _ => self
                    .keyword(key, value, depth)
                    .into_iter()
                    .for_each(|kept| merge(&mut out, Map::from_iter([kept]))),
            }
        }
        self.tidy(out)
    }

    fn keyword(&mut self, key: &str, value: &Value, depth: usize) -> Option<(String, Value)> {
        let kept = match (key, value) {
            ("title" | "description", Value::String(text)) => defuse(text, "(").into(),
            ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_)) => return self.lose(),
            ("type", Value::Array(types)) => {
                self.is_exact &= types.len() == 1;
                let mut real = types.iter().filter(|kind| *kind != "null");
                real.next().filter(|_| real.next().is_none())?.clone()
            }
            ("properties", Value::Object(properties)) => {
                self.is_exact &= properties.keys().all(|key| is_plain_key(key));
                let plain = properties.iter().filter(|(key, _)| is_plain_key(key));
                plain.map(|(key, schema)| (key.clone(), self.schema(schema, depth + 1))).collect()
            }
            ("anyOf" | "oneOf", Value::Array(branches)) => {
                self.is_exact &= key == "anyOf";
                return Some((
                    "anyOf".to_owned(),
                    branches.iter().map(|branch| self.schema(branch, depth + 1)).collect(),
                ));
            }
            ("items" | "additionalProperties", Value::Object(_)) => self.schema(value, depth + 1).into(),
            ("type" | "required", _) | ("additionalProperties", Value::Bool(_)) => value.clone(),
            _ if COPIED.contains(&key) => value.clone(),
            _ if UNNEEDED.contains(&key) || key.starts_with("x-") => return None,
            _ => return self.lose(),
        };
        Some((key.to_owned(), kept))
    }

    fn lose<T>(&mut self) -> Option<T> {
        self.is_exact = false;
        None
    }

    fn tidy(&mut self, mut schema: Map<String, Value>) -> Map<String, Value> {
        if schema.get("type").is_some_and(|kind| kind == "array") {
            schema.entry("items").or_insert_with(|| json!({}));
        }
        let properties = schema.get("properties").cloned().unwrap_or_default();
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            let count = required.len();
            required.retain(|name| name.as_str().is_some_and(|name| properties.get(name).is_some()));
            self.is_exact &= required.len() == count;
        }
        if !self.is_exact {
            // It would forbid whatever has been left out.
            schema.shift_remove("additionalProperties");
        }
        schema
    }
}

fn merge(into: &mut Map<String, Value>, from: Map<String, Value>) {
    for (key, value) in from {
        match (key.as_str(), into.get_mut(&key), value) {
            ("properties", Some(Value::Object(known)), Value::Object(more)) => known.extend(more),
            ("required", Some(Value::Array(known)), Value::Array(mut more)) => {
                more.retain(|name| !known.contains(name));
                known.extend(more);
            }
            (_, _, value) => drop(into.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(schema: Value) -> (Value, bool) {
        let Portable { schema, is_exact } = portable(&Schema::new(schema).for_input());
        (schema.into(), is_exact)
    }

    #[test]
    fn an_ordinary_schema_is_unchanged() {
        let schema = json!({"type": "object", "required": ["a"], "additionalProperties": false,
            "properties": {"a": {"type": "array", "description": "año", "items": {"type": "string", "enum": ["x"]}}}});
        assert_eq!(rewritten(schema.clone()), (schema, true));
    }

    #[test]
    fn references_are_inlined_and_headers_dropped() {
        let schema = json!({"properties": {"a": {"$ref": "#/$defs/a"}}, "$defs": {"a": {"type": "string", "x-mcp-header": "A"}}});
        assert_eq!(
            rewritten(schema),
            (json!({"type": "object", "properties": {"a": {"type": "string"}}}), true)
        );
    }

    #[test]
    fn what_breaks_clients_is_left_out() {
        let schema = json!({"oneOf": [
            {"properties": {"a": {"type": "array", "items": {"type": ["string", "null"]}}, "b[]": {}}},
            {"properties": {"c": {"type": "array"}}},
        ]});
        let properties =
            json!({"a": {"type": "array", "items": {"type": "string"}}, "c": {"type": "array", "items": {}}});
        assert_eq!(rewritten(schema), (json!({"type": "object", "properties": properties}), false));
        assert_eq!(rewritten(json!({"properties": 7})), (json!({"type": "object", "properties": {}}), false));
        let (tree, is_exact) =
            rewritten(json!({"properties": {"left": {"$ref": "#"}, "right": {"$ref": "#"}}}));
        assert!(!is_exact && !tree.to_string().contains("$ref"));
    }
}
