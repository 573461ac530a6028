//! A schema in few characters. What has no short form stays as JSON, so nothing is lost.

use std::fmt;

use serde_json::{Map, Value};

use super::Schema;
use crate::text::{is_letter, quote, visible};

/// An object schema, taken apart for display.
#[derive(Debug)]
pub struct Signature {
    /// Its properties, in the page's order.
    pub parameters: Vec<Parameter>,
    /// Its other keywords as JSON, or empty.
    pub rest: String,
}

/// One property of an object schema.
#[derive(Debug)]
pub struct Parameter {
    /// Its name, quoted unless it is a plain word, with `?` if it may be left out.
    pub name: String,
    /// What it may be.
    pub allowed: String,
    /// The page's description of it.
    pub description: Option<String>,
}

impl Schema {
    /// The schema as a list of parameters.
    pub fn signature(&self) -> Signature {
        let Some(mut keywords) = self.value().as_object().cloned() else {
            return Signature { parameters: Vec::new(), rest: json(self.value()) };
        };
        take_if(&mut keywords, "type", |kind| kind == "object");
        Signature { parameters: take_parameters(&mut keywords), rest: rest(keywords) }
    }

    /// The schema as a type, such as `string[]`.
    pub fn summary(&self) -> String {
        describe(self.value())
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}){}{}", list(&self.parameters), if self.rest.is_empty() { "" } else { " " }, self.rest)
    }
}

fn list(parameters: &[Parameter]) -> String {
    let one = |Parameter { name, allowed, description }: &Parameter| match description {
        Some(description) => format!("{name}: {allowed} ({})", quote(description)),
        None => format!("{name}: {allowed}"),
    };
    parameters.iter().map(one).collect::<Vec<_>>().join(", ")
}

/// A key, quoted unless it is a plain word.
pub(super) fn label(key: &str) -> String {
    let plain = !key.is_empty() && key.chars().all(|c| is_letter(c) || matches!(c, '_' | '-'));
    if plain { key.to_owned() } else { quote(key) }
}

fn json(value: &Value) -> String {
    visible(&value.to_string()).into_owned()
}

fn take_if(keywords: &mut Map<String, Value>, key: &str, fits: impl Fn(&Value) -> bool) -> Option<Value> {
    keywords.get(key).is_some_and(fits).then(|| keywords.shift_remove(key)).flatten()
}

fn take_list(keywords: &mut Map<String, Value>, key: &str) -> Option<Vec<Value>> {
    match take_if(keywords, key, |list| list.as_array().is_some_and(|list| !list.is_empty()))? {
        Value::Array(list) => Some(list),
        _ => None,
    }
}

fn rest(mut keywords: Map<String, Value>) -> String {
    keywords.shift_remove("$schema");
    take_if(&mut keywords, "required", |names| names.as_array().is_some_and(Vec::is_empty));
    if keywords.is_empty() { String::new() } else { json(&keywords.into()) }
}

fn take_parameters(keywords: &mut Map<String, Value>) -> Vec<Parameter> {
    let Some(Value::Object(properties)) = take_if(keywords, "properties", Value::is_object) else {
        return Vec::new();
    };
    let mut required = std::collections::HashSet::new();
    if let Some(Value::Array(names)) = keywords.get_mut("required") {
        names.retain(|name| match name.as_str().filter(|name| properties.contains_key(*name)) {
            Some(name) => {
                required.insert(name.to_owned());
                false
            }
            None => true,
        });
    }
    let parameter = |(name, mut schema): (String, Value)| {
        let description =
            schema.as_object_mut().and_then(|keywords| take_if(keywords, "description", Value::is_string));
        Parameter {
            name: label(&name) + if required.contains(&name) { "" } else { "?" },
            allowed: describe(&schema),
            description: description.and_then(|text| text.as_str().map(str::to_owned)),
        }
    };
    properties.into_iter().map(parameter).collect()
}

/// A form's choice says each value twice: under `enum`, and with its label under `anyOf`.
fn take_labelled_choices(keywords: &mut Map<String, Value>) -> Option<Vec<String>> {
    let branches = keywords.get("anyOf")?.as_array().filter(|branches| !branches.is_empty())?;
    let values: Vec<_> = branches.iter().map(|branch| branch.get("const")).collect::<Option<_>>()?;
    let simple = |branch: &Value| {
        branch
            .as_object()
            .is_some_and(|branch| branch.keys().all(|key| ["type", "const", "title"].contains(&&**key)))
    };
    if !branches.iter().all(simple) || !keywords.get("enum")?.as_array()?.iter().eq(values.iter().copied()) {
        return None;
    }
    let choice = |(branch, value): (&Value, &Value)| match branch["title"].as_str().map(str::trim) {
        Some(title) if value != title => format!("{} ({})", json(value), quote(title)),
        _ => json(value),
    };
    let choices = branches.iter().zip(values).map(choice).collect();
    keywords.retain(|key, _| !["anyOf", "enum", "type"].contains(&&**key));
    Some(choices)
}

fn take_type(keywords: &mut Map<String, Value>) -> String {
    const SCALARS: [&str; 5] = ["string", "number", "integer", "boolean", "null"];
    let is_type = |kind: &Value| {
        kind.as_str().is_some_and(|kind| SCALARS.contains(&kind) || kind == "array" || kind == "object")
    };
    if let Some(choices) = take_labelled_choices(keywords) {
        return choices.join("|");
    }
    if let Some(values) = take_list(keywords, "enum").or_else(|| Some(vec![keywords.shift_remove("const")?]))
    {
        take_if(keywords, "type", is_type);
        return values.iter().map(json).collect::<Vec<_>>().join("|");
    }
    let known = |kind: &Value| {
        kind.as_array().map_or(is_type(kind), |kinds| !kinds.is_empty() && kinds.iter().all(is_type))
    };
    match take_if(keywords, "type", known) {
        Some(Value::String(kind)) if kind == "array" => {
            match take_if(keywords, "items", Value::is_object).as_ref().map(describe) {
                Some(item) if SCALARS.contains(&&*item) => format!("{item}[]"),
                Some(item) => format!("({item})[]"),
                None => kind,
            }
        }
        Some(Value::String(kind)) if kind == "object" && keywords.contains_key("properties") => {
            format!("{{{}}}", list(&take_parameters(keywords)))
        }
        Some(Value::String(kind)) => kind,
        Some(Value::Array(kinds)) => kinds.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("|"),
        _ => match take_list(keywords, "anyOf") {
            Some(branches) => branches.iter().map(describe).collect::<Vec<_>>().join(" | "),
            None => "any".to_owned(),
        },
    }
}

pub(super) fn describe(schema: &Value) -> String {
    let Some(mut keywords) = schema.as_object().cloned() else {
        return json(schema);
    };
    let kind = take_type(&mut keywords);
    let rest = rest(keywords);
    if rest.is_empty() { kind } else { format!("{kind} {rest}") }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn is_short_and_loses_nothing() {
        let schema = Schema::new(json!({
            "type": "object", "required": ["a b", "ghost"], "additionalProperties": false,
            "properties": {
                "a b": {"type": "string", "description": "Line\none", "pattern": "^x"},
                "tags": {"type": "array", "items": {"type": "string"}},
                "to": {"type": "object", "properties": {"zip": {"type": ["string", "null"]}}},
                "seat": {"type": "string", "enum": ["w", "a"],
                    "anyOf": [{"type": "string", "const": "w", "title": "Window"}, {"const": "a", "title": "a"}]},
            },
        }));
        assert_eq!(
            schema.signature().to_string(),
            r#"("a b": string {"pattern":"^x"} ("Line\none"), tags?: string[], to?: {zip?: string|null}, seat?: "w" ("Window")|"a") {"required":["ghost"],"additionalProperties":false}"#
        );
        assert_eq!(label("a\u{3164}"), r#""a\u3164""#);
        let odd = Schema::new(json!({"type": "banana", "properties": 7}));
        assert_eq!(odd.signature().to_string(), r#"() {"type":"banana","properties":7}"#);
    }
}
