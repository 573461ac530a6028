//! A schema as it is written, with no reference followed.

use serde_json::{Map, Value};
use toolpage_core::Tool;
use toolpage_core::text::clip;

use super::LONGEST_PATH;
use crate::text::quoted;

const HOLD_SCHEMAS: [&str; 12] = [
    "items",
    "prefixItems",
    "additionalProperties",
    "contains",
    "propertyNames",
    "anyOf",
    "oneOf",
    "allOf",
    "not",
    "if",
    "then",
    "else",
];
const NAME_SCHEMAS: [&str; 5] =
    ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/// One subschema.
pub struct Part<'a> {
    /// The property that it describes, or empty.
    pub path: String,
    /// The keyword that holds it, or empty for the whole.
    pub under: &'a str,
    /// Its keywords.
    pub keywords: &'a Map<String, Value>,
}

impl Part<'_> {
    /// How a sentence names it.
    pub fn label(&self) -> String {
        if self.path.is_empty() { "the schema".to_owned() } else { quoted(&self.path) }
    }
}

/// The schema and every subschema, in the order written.
pub fn parts(root: &Value) -> Vec<Part<'_>> {
    fn walk<'a>(schema: &'a Value, path: &str, under: &'a str, all: &mut Vec<Part<'a>>) {
        schema.as_array().into_iter().flatten().for_each(|branch| walk(branch, path, under, all));
        let Some(keywords) = schema.as_object() else { return };
        all.push(Part { path: path.to_owned(), under, keywords });
        for (keyword, value) in keywords {
            if HOLD_SCHEMAS.contains(&&**keyword) {
                walk(value, path, keyword, all);
            }
            for (name, inner) in
                value.as_object().filter(|_| NAME_SCHEMAS.contains(&&**keyword)).into_iter().flatten()
            {
                let dot = if path.is_empty() { "" } else { "." };
                walk(inner, &clip(&format!("{path}{dot}{name}"), LONGEST_PATH), keyword, all);
            }
        }
    }
    let mut all = Vec::new();
    walk(root, "", "", &mut all);
    all
}

/// All the text of a tool that a model reads, keys included, after the name of the part that it is in.
pub fn texts(tool: &Tool) -> Vec<(&'static str, Vec<&str>)> {
    fn strings(value: &Value) -> Vec<&str> {
        match value {
            Value::String(text) => vec![text],
            Value::Array(items) => items.iter().flat_map(strings).collect(),
            Value::Object(members) => {
                members.iter().flat_map(|(key, member)| [&**key].into_iter().chain(strings(member))).collect()
            }
            _ => Vec::new(),
        }
    }
    vec![
        ("name", vec![&tool.name]),
        ("title", vec![&tool.title]),
        ("description", vec![&tool.description]),
        ("input schema", strings(tool.input_schema.value())),
        ("output schema", tool.output_schema.iter().flat_map(|schema| strings(schema.value())).collect()),
    ]
}
