//! A parameter that filters: its column of keys, and the schema that the data gives it.

use indexmap::IndexMap;
use serde_json::{Value, json};
use toolpage_query::language::{Linguist, Linked};
use toolpage_query::table::Match;
use toolpage_query::words::fold;

use super::misorder::check_order;
use super::order::Rank;
use super::{Collection, Fault};
use crate::Error;
use crate::config::Key;
use crate::config::shape::Param;
use crate::error::{Quoted, suggestion};
use crate::sources::field::as_text;

// An enum is sent to the model with every request, so it is only for a short list of short values.
const MOST_ENUM_VALUES: usize = 30;
const MOST_ENUM_BYTES: usize = 1_000;
const LONGEST_EXAMPLE: usize = 60;

pub struct Filter {
    pub schema: Value,
    /// For each record, null, a value or a list of them.
    pub keys: Vec<Value>,
}

/// The one type of a column. Where values differ in type, they are all taken as text.
fn type_of(values: &[&Value], matching: Match) -> &'static str {
    let all = |is: fn(&Value) -> bool| !values.is_empty() && values.iter().all(|value| is(value));
    match matching {
        Match::Equals if all(Value::is_boolean) => "boolean",
        Match::Equals if all(Value::is_i64) => "integer",
        Match::Equals | Match::Min | Match::Max if all(Value::is_number) => "number",
        _ => "string",
    }
}

fn typed(value: &Value, kind: &str) -> Value {
    if kind == "string" { Linked.canonical(as_text(value).trim()).into() } else { value.clone() }
}

/// The different values, in order.
fn distinct(keys: &[Vec<Value>]) -> Vec<&Value> {
    let values: IndexMap<_, _> = keys.iter().flatten().map(|value| (as_text(value), value)).collect();
    let mut ranked: Vec<_> = values.into_values().map(|value| (Rank::of(value), value)).collect();
    ranked.sort_by(|a, b| a.0.compare(&b.0));
    ranked.into_iter().map(|(_, value)| value).collect()
}

fn are_few(values: &[&Value]) -> bool {
    (1..=MOST_ENUM_VALUES).contains(&values.len())
        && values.iter().map(|value| as_text(value).len()).sum::<usize>() <= MOST_ENUM_BYTES
}

/// Two of the sorted `values` that differ only in case or accents.
fn two_spellings(values: &[&Value]) -> Option<[Quoted; 2]> {
    let texts: Vec<_> = values.iter().filter_map(|value| value.as_str()).collect();
    let pair = texts.windows(2).find(|pair| fold(pair[0], &Linked) == fold(pair[1], &Linked))?;
    Some([pair[0].into(), pair[1].into()])
}

/// The author's words or our own, and then what a caller cannot guess about the values.
fn describe(param: &Param, path: &str, values: &[&Value], is_listed: bool) -> String {
    let own = match param.matching {
        Match::Equals => format!("The {path} to look for."),
        Match::Contains => format!("Words that the {path} has to contain."),
        Match::Min => format!("The lowest {path} to include."),
        Match::Max => format!("The highest {path} to include."),
    };
    let words = param.description.as_deref().map_or(own, |words| words.trim().to_owned());
    let is_short = |value: &&&Value| as_text(value).chars().count() <= LONGEST_EXAMPLE;
    let hint = match (param.matching, values.first().filter(is_short), values.last().filter(is_short)) {
        (Match::Min | Match::Max, Some(first), Some(last)) => format!("Values run from {first} to {last}."),
        (Match::Equals, Some(first), _) if !is_listed => format!("For example {first}."),
        _ => return words,
    };
    let stop = if words.ends_with(char::is_alphanumeric) { "." } else { "" };
    format!("{words}{stop} {hint}").trim_start().to_owned()
}

fn default(key: Key<'_>, kind: &'static str, schema: &Value) -> Result<Value, Error> {
    let given = key.value();
    let fits = match kind {
        "boolean" => given.is_boolean(),
        "integer" => given.is_i64(),
        "number" => given.is_number(),
        _ => !given.is_array() && !given.is_object(),
    };
    let value = fits.then(|| typed(&given, kind)).ok_or_else(|| key.error(Fault::DefaultType(kind)))?;
    match schema["enum"].as_array().filter(|allowed| !allowed.contains(&value)) {
        Some(allowed) => {
            let text = as_text(&value);
            Err(key
                .error(Fault::DefaultValue((&text).into(), suggestion(&text, allowed.iter().map(as_text)))))
        }
        None => Ok(value),
    }
}

impl Filter {
    pub fn new(
        collection: &Collection,
        path: &str,
        param: &Param,
        key: Key<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let column = collection.column(path, key.at("field"))?;
        if matches!(param.matching, Match::Min | Match::Max) {
            check_order(collection, path, &column, warnings)?;
        }
        let kind = type_of(&column.concat(), param.matching);
        let keys: Vec<Vec<_>> =
            column.iter().map(|values| values.iter().map(|value| typed(value, kind)).collect()).collect();
        let values = if param.matching == Match::Contains { Vec::new() } else { distinct(&keys) };
        let is_listed = param.matching == Match::Equals && are_few(&values);
        let mut schema = json!({"type": kind, "description": describe(param, path, &values, is_listed)});
        if is_listed && kind != "boolean" {
            warnings.extend(two_spellings(&values).map(|[a, b]| {
                let (place, field) = (key.place(), Quoted::from(path));
                format!("{place}: {field} has both {a} and {b}, and a call for one misses the other. If they are one value, spell it one way.")
            }));
            schema["enum"] = values.into_iter().cloned().collect();
        }
        if param.default.is_some() {
            if param.required {
                return Err(key.error(Fault::Conflict("default", "required")));
            }
            schema["default"] = default(key.at("default"), kind, &schema)?;
        }
        let key = |mut values: Vec<Value>| {
            if values.len() > 1 { values.into() } else { values.pop().unwrap_or_default() }
        };
        Ok(Self { schema, keys: keys.into_iter().map(key).collect() })
    }
}
