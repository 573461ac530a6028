//! Validation errors in words that say which field is wrong, what was given and what is allowed.

use std::collections::HashSet;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::signature::{describe, label};
use crate::text::{clip, closest, visible};

const MOST_ERRORS: usize = 8;
const LONGEST_GIVEN: usize = 80;
const LONGEST_ALLOWED: usize = 600;

pub(super) fn all<'a>(errors: impl Iterator<Item = ValidationError<'a>>, root: &Value) -> Option<String> {
    // A pattern too costly to run says nothing about the value.
    let telling = errors.filter(|error| !matches!(error.kind(), Kind::BacktrackLimitExceeded { .. }));
    // One value often breaks several keywords, and a sentence names them all.
    let mut seen = HashSet::new();
    let mut sentences =
        telling.take(MOST_ERRORS * 8).map(|error| one(&error, root)).filter(|s| seen.insert(s.clone()));
    let shown: Vec<_> = sentences.by_ref().take(MOST_ERRORS).collect();
    let more = if sentences.next().is_some() { " More is wrong besides." } else { "" };
    (!shown.is_empty()).then(|| shown.join(" ") + more)
}

fn one(error: &ValidationError<'_>, root: &Value) -> String {
    let field = field_name(error.instance_path().as_str());
    let inside = |key: &str| if field.is_empty() { label(key) } else { format!("{field}.{}", label(key)) };
    let keyword_path = error.schema_path().as_str();
    let owner = keyword_path.rsplit_once('/').and_then(|(owner, _)| root.pointer(owner));
    let properties = owner.and_then(|owner| owner.get("properties")?.as_object());
    let allowed = |schema| clip(&describe(super::resolve(schema, root)), LONGEST_ALLOWED).into_owned();
    match error.kind() {
        Kind::Required { property: Value::String(key) } => {
            let wanted = properties
                .and_then(|known| known.get(key))
                .map(|schema| format!(": give {}", allowed(schema)));
            let given = error.instance().as_object().into_iter().flat_map(|object| object.keys());
            let strays = given.filter(|key| properties.is_some_and(|known| !known.contains_key(*key)));
            let slip = closest(key, strays.map(String::as_str))
                .map(|stray| format!(" ({} was given)", label(stray)));
            format!("{} is required{}{}.", inside(key), slip.unwrap_or_default(), wanted.unwrap_or_default())
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let strays: Vec<_> =
                unexpected.iter().take(MOST_ERRORS).map(|key| inside(&clip(key, LONGEST_GIVEN))).collect();
            let known: Vec<_> =
                properties.into_iter().flat_map(|known| known.keys()).map(|key| label(key)).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            format!("{} is not a field; allowed: {}.", strays.join(", "), clip(&known, LONGEST_ALLOWED))
        }
        _ => {
            let given = clip(&visible(&error.instance().to_string()), LONGEST_GIVEN).into_owned();
            let allowed =
                owner.map_or_else(|| crate::text::quote(&clip(&error.to_string(), LONGEST_ALLOWED)), allowed);
            format!(
                "{}: got {given}; allowed: {allowed}.",
                if field.is_empty() { "the value" } else { &field }
            )
        }
    }
}

/// `/items/0/name` becomes `items[0].name`.
fn field_name(pointer: &str) -> String {
    let mut name = String::new();
    for step in pointer.split('/').skip(1) {
        if !name.is_empty() && step.parse::<usize>().is_ok() {
            name += &format!("[{step}]");
        } else {
            name += if name.is_empty() { "" } else { "." };
            name += &label(&clip(&step.replace("~1", "/").replace("~0", "~"), LONGEST_GIVEN));
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::Schema;

    #[test]
    fn names_the_field_the_value_and_what_is_allowed() {
        let schema = Schema::new(json!({
            "type": "object", "additionalProperties": false, "required": ["size"],
            "properties": {
                "size": {"type": "string", "enum": ["S", "M"]},
                "lines": {"type": "array", "items": {"properties": {"count": {"$ref": "#/$defs/count"}}}},
            },
            "$defs": {"count": {"type": "integer", "minimum": 1}},
        }));
        for (input, expected) in [
            (json!({"size": 4}), r#"size: got 4; allowed: "S"|"M"."#),
            (json!({}), r#"size is required: give "S"|"M"."#),
            (json!({"size": "S", "x": 1}), "x is not a field; allowed: size, lines."),
            (
                json!({"size": "S", "lines": [{"count": 0}]}),
                r#"lines[0].count: got 0; allowed: integer {"minimum":1}."#,
            ),
        ] {
            assert_eq!(schema.objections(&input).unwrap(), expected);
        }
        assert!(
            schema.objections(&json!({"Size": "S"})).unwrap().contains("size is required (Size was given)")
        );
    }
}
