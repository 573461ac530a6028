//! A schema cut down to what every client and provider accepts, since one odd schema can cost the whole list.
//! Input is still checked against the page's own.

use serde_json::{Map, Value, json};

use crate::Schema;
use crate::names::is_tool_name;
use crate::schema::referent;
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
/// These tell of a value, and allow or forbid none.
const REMARKS: [&str; 5] = ["title", "description", "default", "examples", "format"];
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
    /// The least that has been written, which references could multiply without end.
    bytes: usize,
    is_exact: bool,
}

/// Cuts `schema` down.
pub fn portable(schema: &Schema) -> Portable {
    let root = schema.value();
    let mut rewrite = Rewrite { root, budget: MOST_SUBSCHEMAS, bytes: 0, is_exact: true };
    let mut top = if schema.problem().is_none() { rewrite.schema(root, 0) } else { rewrite.anything() };
    if let Some(Value::Array(branches)) = top.shift_remove("anyOf") {
        rewrite.is_exact = false;
        if let Value::Object(properties) = top.entry("properties").or_insert_with(|| json!({})) {
            add_properties_of(&branches, properties);
        }
    }
    if top.shift_remove("enum").or(top.shift_remove("const")).is_some()
        || rewrite.bytes > LONGEST
        || Value::from(top.clone()).to_string().len() > LONGEST
    {
        top = rewrite.anything();
    }
    top.insert("type".to_owned(), "object".into());
    top.entry("properties").or_insert_with(|| json!({}));
    Portable { schema: top, is_exact: rewrite.is_exact }
}

/// Adds those that are missing. Where the branches differ on one, as on a union's tag, each way is allowed.
fn add_properties_of(branches: &[Value], properties: &mut Map<String, Value>) {
    let declared = || branches.iter().filter_map(|branch| branch["properties"].as_object());
    for key in declared().flat_map(Map::keys) {
        properties.entry(key).or_insert_with(|| {
            let mut ways = Vec::new();
            for way in declared().filter_map(|all| all.get(key)) {
                ways.extend((!ways.contains(&way)).then_some(way));
            }
            if let [only] = ways[..] { only.clone() } else { json!({"anyOf": ways}) }
        });
    }
}

/// Anthropic's API refuses a whole request over one other key.
pub fn is_plain_key(key: &str) -> bool {
    key.len() <= 64 && is_tool_name(key)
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
            self.bytes += 1;
            if self.bytes > LONGEST {
                return self.anything();
            }
            match (key.as_str(), value) {
                ("$ref", _) => {
                    let target = self.schema(referent(schema, self.root).unwrap_or(&Value::Null), depth + 1);
                    self.merge(&mut out, target);
                }
                ("allOf", Value::Array(parts)) => {
                    for part in parts {
                        let part = self.schema(part, depth + 1);
                        self.merge(&mut out, part);
                    }
                }
                // Without `prefixItems`, which is left out, it would apply to the first items too.
                ("items", _) if keywords.contains_key("prefixItems") => {}
                _ => {
                    let kept = Map::from_iter(self.keyword(key, value, depth));
                    self.merge(&mut out, kept);
                }
            }
        }
        // `additionalProperties` knows only of the `properties` beside it, and not of those that have joined them.
        let parts = usize::from(keywords.contains_key("$ref"))
            + usize::from(
                keywords.contains_key("properties") || keywords.contains_key("additionalProperties"),
            )
            + schema["allOf"].as_array().map_or(0, Vec::len);
        self.is_exact &= parts <= 1 || !out.contains_key("additionalProperties");
        self.tidy(out)
    }

    fn keyword(&mut self, key: &str, value: &Value, depth: usize) -> Option<(String, Value)> {
        let kept = match (key, value) {
            ("title" | "description", Value::String(text)) => self.counted(defuse(text, "(").into()),
            ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_)) => return self.lose(),
            ("type", Value::Array(types)) if types.len() == 1 => types[0].clone(),
            ("type", Value::Array(types)) => {
                self.is_exact = false;
                let mut real = types.iter().filter(|kind| *kind != "null");
                real.next().filter(|_| real.next().is_none())?.clone()
            }
            ("properties", Value::Object(properties)) => {
                self.is_exact &= properties.keys().all(|key| is_plain_key(key));
                self.bytes += properties.len();
                let plain = properties.iter().filter(|(key, _)| is_plain_key(key));
                plain.map(|(key, schema)| (key.clone(), self.schema(schema, depth + 1))).collect()
            }
            ("anyOf" | "oneOf", Value::Array(branches)) => {
                self.is_exact &= key == "anyOf";
                self.bytes += branches.len();
                return Some((
                    "anyOf".to_owned(),
                    branches.iter().map(|branch| self.schema(branch, depth + 1)).collect(),
                ));
            }
            ("items" | "additionalProperties", Value::Object(_)) => self.schema(value, depth + 1).into(),
            ("type" | "required", _) | ("additionalProperties", Value::Bool(_)) => {
                self.counted(value.clone())
            }
            _ if COPIED.contains(&key) => self.counted(value.clone()),
            _ if UNNEEDED.contains(&key) || key.starts_with("x-") => return None,
            _ => return self.lose(),
        };
        Some((key.to_owned(), kept))
    }

    fn counted(&mut self, value: Value) -> Value {
        self.bytes += value.to_string().len();
        value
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

    /// Both apply. Where they differ on a keyword or a property, only the later can be kept.
    fn merge(&mut self, into: &mut Map<String, Value>, from: Map<String, Value>) {
        if self.bytes > LONGEST {
            return;
        }
        for (key, value) in from {
            match (key.as_str(), into.get_mut(&key), value) {
                ("properties", Some(Value::Object(known)), Value::Object(more)) => {
                    self.is_exact &=
                        more.iter().all(|(key, schema)| known.get(key).is_none_or(|known| known == schema));
                    known.extend(more);
                }
                ("required", Some(Value::Array(known)), Value::Array(mut more)) => {
                    more.retain(|name| !known.contains(name));
                    known.extend(more);
                }
                (keyword, known, value) => {
                    self.is_exact &= REMARKS.contains(&keyword) || known.is_none_or(|known| *known == value);
                    into.insert(key, value);
                }
            }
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

    #[test]
    fn each_branch_of_a_union_can_still_be_chosen() {
        let branch = |kind| json!({"properties": {"kind": {"const": kind}, "id": {"type": "string"}}});
        let (schema, _) = rewritten(json!({"oneOf": [branch("cat"), branch("dog")]}));
        let expected =
            json!({"kind": {"anyOf": [{"const": "cat"}, {"const": "dog"}]}, "id": {"type": "string"}});
        assert_eq!(schema["properties"], expected);
    }

    #[test]
    fn is_exact_only_if_no_constraint_is_lost() {
        let definitions = json!({"low": {"minimum": 5}, "both": {"$ref": "#/$defs/low", "maximum": 9}});
        for (given, expected, is_exact) in [
            (json!({"$ref": "#/$defs/both"}), json!({"minimum": 5, "maximum": 9}), true),
            (json!({"$ref": "#/$defs/low", "minimum": 1}), json!({"minimum": 1}), false),
            (json!({"type": ["null"]}), json!({"type": "null"}), true),
            (json!({"prefixItems": [{"type": "string"}], "items": {"type": "number"}}), json!({}), false),
        ] {
            let (schema, found) = rewritten(json!({"properties": {"a": given}, "$defs": definitions}));
            assert_eq!((&schema["properties"]["a"], found), (&expected, is_exact), "{given}");
        }
    }
}
