//! Matching one value: objects as subsets, arrays item by item, and constraints.

use std::fmt;
use std::io::Cursor;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use toolpage_core::text::{clip, counted, quote, visible};

use super::operator::Operator;
use crate::normalise::NO_OUTPUT;
use crate::suite::Fault;

const MOST_MISMATCHES: usize = 10;
const LONGEST_SHOWN: usize = 300;

/// What a suite says of a value. It serialises as the suite wrote it.
#[derive(Debug, Clone)]
pub struct Matcher {
    source: Value,
    shape: Shape,
}

#[derive(Debug, Clone)]
enum Shape {
    Operators(Vec<Operator>),
    Items(Vec<Shape>),
    Members(Vec<(String, Shape)>),
}

/// One difference between what was expected and what came.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// Where, such as `result.items[0].price`.
    pub place: String,
    /// What should be there, in words or as JSON.
    pub expected: String,
    /// What is there.
    pub actual: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: expected {}, got {}", self.place, self.expected, self.actual)
    }
}

/// A value on one line of a message.
pub(super) fn shown(value: &impl Serialize) -> String {
    // Writing stops once this is full, so a large value costs no more than a small one.
    let mut start = Cursor::new([0; (LONGEST_SHOWN + 1) * char::MAX_LEN_UTF8]);
    let _ = serde_json::to_writer(&mut start, value);
    let text = String::from_utf8_lossy(&start.get_ref()[..start.position() as usize]);
    visible(&clip(&text, LONGEST_SHOWN)).into_owned()
}

impl Matcher {
    pub(crate) fn read(source: &Value) -> Result<Self, Fault> {
        Ok(Self { shape: Shape::read(source)?, source: source.clone() })
    }

    /// What the suite wrote.
    pub fn source(&self) -> &Value {
        &self.source
    }

    /// Whether `actual` matches.
    pub fn matches(&self, actual: &Value) -> bool {
        self.shape.holds(actual)
    }

    /// Whether it is a plain value, with no constraints in it.
    pub fn is_literal(&self) -> bool {
        !has_constraints(&self.source)
    }

    /// Whether it is about `text` in particular: it matches that, and not an ordinary success. `$any` does not.
    pub fn singles_out(&self, text: &str) -> bool {
        self.matches(&text.into()) && !self.matches(&NO_OUTPUT.into())
    }

    /// The first few ways in which `actual` differs. `name` starts each one's place.
    pub fn mismatches(&self, name: &str, actual: &Value) -> Vec<Mismatch> {
        let mut found = Vec::new();
        self.shape.compare(name, actual, &mut found);
        found
    }

    /// The same demands as a JSON Schema, to make samples from.
    pub fn schema(&self) -> Value {
        self.shape.schema()
    }
}

impl Serialize for Matcher {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

fn is_constraint(members: &Map<String, Value>) -> bool {
    !members.is_empty() && members.keys().all(|key| key.starts_with('$'))
}

fn has_constraints(source: &Value) -> bool {
    match source {
        Value::Array(items) => items.iter().any(has_constraints),
        Value::Object(members) => is_constraint(members) || members.values().any(has_constraints),
        _ => false,
    }
}

fn members<T>(
    members: &Map<String, Value>,
    read: impl Fn(&str, &Value) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    members.iter().map(|(key, value)| read(key, value).map_err(|fault| fault.under(key))).collect()
}

impl Shape {
    fn read(source: &Value) -> Result<Self, Fault> {
        Ok(match source {
            Value::Array(items) => Self::Items(Fault::each(items, Self::read)?),
            Value::Object(all) if is_constraint(all) => Self::Operators(members(all, Operator::read)?),
            Value::Object(all) => {
                Self::Members(members(all, |key, value| Ok((key.to_owned(), Self::read(value)?)))?)
            }
            scalar => Self::Operators(vec![Operator::Equals(scalar.clone())]),
        })
    }

    /// As [`Shape::compare`] finding nothing, without the cost of wording what differs.
    fn holds(&self, actual: &Value) -> bool {
        match (self, actual) {
            (Self::Operators(operators), _) => operators.iter().all(|operator| operator.holds(actual)),
            (Self::Items(shapes), Value::Array(items)) => {
                shapes.len() == items.len() && shapes.iter().zip(items).all(|(shape, item)| shape.holds(item))
            }
            (Self::Members(shapes), Value::Object(members)) => {
                shapes.iter().all(|(key, shape)| members.get(key).is_some_and(|member| shape.holds(member)))
            }
            _ => false,
        }
    }

    fn compare(&self, place: &str, actual: &Value, found: &mut Vec<Mismatch>) {
        let mut differs =
            |expected, actual| found.push(Mismatch { place: place.to_owned(), expected, actual });
        match (self, actual) {
            (Self::Operators(operators), _) => {
                if let Some(broken) = operators.iter().find(|operator| !operator.holds(actual)) {
                    differs(broken.wanted(), shown(actual));
                }
            }
            (Self::Items(shapes), Value::Array(items)) if shapes.len() == items.len() => {
                for (index, (shape, item)) in shapes.iter().zip(items).enumerate() {
                    shape.compare(&format!("{place}[{index}]"), item, found);
                }
            }
            (Self::Items(shapes), Value::Array(items)) => {
                differs(counted(shapes.len(), "item"), format!("{}: {}", items.len(), shown(actual)));
            }
            (Self::Items(shapes), _) => {
                differs(format!("an array of {}", counted(shapes.len(), "item")), shown(actual));
            }
            (Self::Members(shapes), Value::Object(members)) => {
                for (key, shape) in shapes {
                    let is_plain = key.chars().all(|c| c.is_alphanumeric() || "_-@$".contains(c));
                    let place =
                        if is_plain { format!("{place}.{key}") } else { format!("{place}[{}]", quote(key)) };
                    match members.get(key) {
                        Some(member) => shape.compare(&place, member, found),
                        None => found.push(Mismatch {
                            place,
                            expected: "a value".into(),
                            actual: "no such key".into(),
                        }),
                    }
                }
            }
            (Self::Members(_), _) => differs("an object".to_owned(), shown(actual)),
        }
        found.truncate(MOST_MISMATCHES);
    }

    fn schema(&self) -> Value {
        match self {
            Self::Operators(operators) => {
                json!({"allOf": Value::from_iter(operators.iter().map(Operator::schema))})
            }
            // `prefixItems` may not be empty.
            Self::Items(shapes) if shapes.is_empty() => json!({"type": "array", "maxItems": 0}),
            Self::Items(shapes) => json!({
                "type": "array",
                "prefixItems": Value::from_iter(shapes.iter().map(Self::schema)),
                "minItems": shapes.len(),
                "maxItems": shapes.len(),
            }),
            Self::Members(shapes) => json!({
                "type": "object",
                "properties": Value::from_iter(shapes.iter().map(|(key, shape)| (key, shape.schema()))),
                "required": Value::from_iter(shapes.iter().map(|(key, _)| key.as_str())),
            }),
        }
    }
}
