//! Sorting, and the values that have no trustworthy order.

use std::cmp::Ordering;

use serde_json::Value;
use toolpage_query::language::Linked;
use toolpage_query::natural_order;
use toolpage_query::words::fold;

use super::{Collection, Fault};
use crate::Error;
use crate::config::Key;
use crate::config::shape::Sort;
use crate::sources::{Record, field};

/// Each field, and whether it descends.
fn fields(sort: Option<&Sort>) -> Vec<(&str, bool)> {
    let names = match sort {
        None => &[],
        Some(Sort::One(name)) => std::slice::from_ref(name),
        Some(Sort::Many(names)) => &names[..],
    };
    names.iter().map(|name| name.strip_prefix('-').map_or((&**name, false), |name| (name, true))).collect()
}

/// A value as it compares: numbers first, and text without case or accents.
pub enum Rank {
    Number(f64),
    Text(String),
}

impl Rank {
    pub fn of(value: &Value) -> Self {
        value.as_f64().map_or_else(|| Self::Text(fold(field::as_text(value).trim(), &Linked)), Self::Number)
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => natural_order(a, b),
            (Self::Number(_), Self::Text(_)) => Ordering::Less,
            (Self::Text(_), Self::Number(_)) => Ordering::Greater,
        }
    }
}

/// Equal records keep their order, and those without the field go last in either direction.
pub fn sort(records: &mut Vec<Record>, sort: Option<&Sort>) {
    let fields = fields(sort);
    let ranks = |record: &Record| -> Vec<_> {
        fields
            .iter()
            .map(|(path, _)| field::values(&record.fields, path).first().map(|first| Rank::of(first)))
            .collect()
    };
    let mut ranked: Vec<_> = records.drain(..).map(|record| (ranks(&record), record)).collect();
    ranked.sort_by(|(a, _), (b, _)| {
        let mut orders = a.iter().zip(b).zip(&fields).map(|(pair, (_, descends))| match pair {
            (Some(a), Some(b)) if *descends => b.compare(a),
            (Some(a), Some(b)) => a.compare(b),
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    records.extend(ranked.into_iter().map(|(_, record)| record));
}

pub fn check_sort(collection: &Collection, sort: Option<&Sort>, key: Key<'_>) -> Result<(), Error> {
    fields(sort)
        .into_iter()
        .try_for_each(|(path, _)| check_order(collection, path, &collection.column(path, key)?))
}

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// For a date or a time whose text does not sort as it should, the way to write it.
fn better_form(text: &str) -> Option<&'static str> {
    let is_digits = |part: &str, lengths: &[usize]| {
        lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let text = text.trim().to_ascii_lowercase();
    let is_month = |part: &str| part.len() <= 9 && MONTHS.iter().any(|month| part.starts_with(month));
    let is_day = |part: &str| is_digits(part, &[1, 2]);
    let parts: Vec<_> =
        text.split(['/', '.', '-', ' ', ',']).filter(|part| !part.is_empty()).take(3).collect();
    if let [a, b, year] = parts[..] {
        let is_named = is_month(a) && is_day(b) || is_day(a) && is_month(b);
        let short_year = is_named || text.contains('/');
        if (is_named || is_day(a) && is_day(b)) && is_digits(year, if short_year { &[2, 4] } else { &[4] }) {
            return Some("2027-03-15");
        }
    }
    let clock = ["am", "pm", "a.m.", "p.m."].iter().find_map(|half| text.strip_suffix(half))?.trim_end();
    let is_clock = clock.starts_with(|c: char| c.is_ascii_digit()) && !clock.contains(char::is_alphabetic);
    is_clock.then_some("14:30")
}

/// Refuses values that would silently come out in the wrong order.
pub fn check_order(collection: &Collection, path: &str, column: &[Vec<&Value>]) -> Result<(), Error> {
    let has_numbers = column.iter().flatten().any(|value| value.is_number());
    for (record, values) in collection.records.iter().zip(column) {
        for text in values.iter().filter_map(|value| value.as_str()) {
            if let Some(example) = better_form(text) {
                return Err(record.place.error(Fault::Unordered {
                    field: path.into(),
                    value: text.into(),
                    example,
                }));
            }
            if has_numbers && !text.starts_with(|c: char| c.is_ascii_digit()) {
                return Err(record
                    .place
                    .error(Fault::NumbersAndText { field: path.into(), value: text.into() }));
            }
        }
    }
    Ok(())
}
