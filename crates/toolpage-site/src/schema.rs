//! What the input schemas of all data tools have in common.

use serde_json::{Value, json};

pub fn object(properties: Value, required: &[&str]) -> Value {
    let mut schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

pub fn limit(default: usize, maximum: usize) -> Value {
    json!({
        "type": "integer", "description": "The most items to return.",
        "minimum": 1, "maximum": maximum, "default": default,
    })
}

pub fn offset() -> Value {
    json!({"type": "integer", "description": "Items to skip: the last result's `next`.", "minimum": 0})
}
