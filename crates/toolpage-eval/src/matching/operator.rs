//! The `$` keys of a constraint.

use std::sync::Arc;

use serde_json::{Value, json};
use toolpage_core::text::{clip, closest, quote};

use super::pattern::Pattern;
use super::value::shown;
use crate::suite::Fault;

const NAMES: [&str; 9] = ["$pattern", "$contains", "$gt", "$gte", "$lt", "$lte", "$type", "$any", "$eq"];
const TYPES: [&str; 6] = ["string", "number", "boolean", "array", "object", "null"];

#[derive(Debug, Clone)]
pub(super) enum Operator {
    Pattern(Arc<Pattern>),
    Contains(String),
    Bound(&'static Comparison, f64),
    Type(&'static str),
    Any,
    Equals(Value),
}

#[derive(Debug)]
pub(super) struct Comparison {
    name: &'static str,
    words: &'static str,
    keyword: &'static str,
    holds: fn(&f64, &f64) -> bool,
}

static COMPARISONS: [Comparison; 4] = [
    Comparison { name: "$gt", words: "above", keyword: "exclusiveMinimum", holds: f64::gt },
    Comparison { name: "$gte", words: "of at least", keyword: "minimum", holds: f64::ge },
    Comparison { name: "$lt", words: "below", keyword: "exclusiveMaximum", holds: f64::lt },
    Comparison { name: "$lte", words: "of at most", keyword: "maximum", holds: f64::le },
];

impl Operator {
    pub fn read(name: &str, operand: &Value) -> Result<Self, Fault> {
        let takes = |what| Fault::new(format!("{name} takes {what}."));
        let text = || operand.as_str().ok_or_else(|| takes("a string"));
        if let Some(comparison) = COMPARISONS.iter().find(|each| each.name == name) {
            return Ok(Self::Bound(comparison, operand.as_f64().ok_or_else(|| takes("a number"))?));
        }
        match name {
            "$pattern" => Pattern::new(text()?).map(Self::Pattern),
            "$contains" => Ok(Self::Contains(text()?.to_owned())),
            "$type" => TYPES.into_iter().find(|kind| operand == kind).map(Self::Type).ok_or_else(|| {
                Fault::new(format!("$type is one of {}, and not {}.", TYPES.join(", "), shown(operand)))
            }),
            "$any" => Ok(Self::Any),
            "$eq" => Ok(Self::Equals(operand.clone())),
            _ => Err(unknown(name)),
        }
    }

    pub fn holds(&self, actual: &Value) -> bool {
        match self {
            Self::Pattern(pattern) => actual.as_str().is_some_and(|text| pattern.finds(text)),
            Self::Contains(part) => actual.as_str().is_some_and(|text| text.contains(part)),
            Self::Bound(comparison, bound) => {
                actual.as_f64().is_some_and(|number| (comparison.holds)(&number, bound))
            }
            Self::Type(kind) => type_name(actual) == *kind,
            Self::Any => true,
            Self::Equals(value) => is_same(value, actual),
        }
    }

    /// What it holds for, to follow "expected".
    pub fn wanted(&self) -> String {
        match self {
            Self::Pattern(pattern) => format!("a string that matches {pattern}"),
            Self::Contains(part) => format!("a string that contains {}", shown(part)),
            Self::Bound(comparison, bound) => format!("a number {} {bound}", comparison.words),
            Self::Type(kind) => format!("a value of type {kind}"),
            Self::Any => "any value".to_owned(),
            Self::Equals(value) => shown(value),
        }
    }

    /// The same in JSON Schema, as nearly as that can say it.
    pub fn schema(&self) -> Value {
        match self {
            Self::Pattern(pattern) => {
                let flags: String = pattern.flags.matches(['i', 'm', 's']).collect();
                let flags = if flags.is_empty() { flags } else { format!("(?{flags})") };
                let start = if pattern.flags.contains('y') { "^" } else { "" };
                json!({"type": "string", "pattern": format!("{flags}{start}{}", pattern.body)})
            }
            Self::Contains(part) => json!({"type": "string", "pattern": regress::escape(part)}),
            Self::Bound(comparison, bound) => {
                // A bound is written with a value near it in mind.
                let examples = [*bound, bound + 1.0, bound - 1.0];
                json!({"type": "number", comparison.keyword: bound, "examples": examples})
            }
            Self::Type(kind) => json!({"type": kind}),
            Self::Any => json!({}),
            Self::Equals(value) => json!({"const": value}),
        }
    }
}

fn unknown(name: &str) -> Fault {
    let meant = match &*name.to_lowercase() {
        "$regex" | "$regexp" | "$match" | "$matches" | "$in" | "$startswith" | "$endswith" => {
            Some("$pattern")
        }
        "$includes" | "$substring" => Some("$contains"),
        "$min" | "$minimum" | "$ge" => Some("$gte"),
        "$max" | "$maximum" | "$le" => Some("$lte"),
        "$exists" => Some("$any"),
        "$equals" => Some("$eq"),
        _ => closest(name, NAMES),
    };
    let hint = meant.map(|meant| format!(" Did you mean {meant}?")).unwrap_or_default();
    Fault::new(format!(
        "{} is not an operator.{hint} There are {}.",
        quote(&clip(name, 80)),
        NAMES.join(", ")
    ))
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// Equality as JavaScript has it, where `1.0` is `1`, except that every digit of an integer counts.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            a.as_i128().zip(b.as_i128()).map_or_else(|| a.as_f64() == b.as_f64(), |(a, b)| a == b)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}
