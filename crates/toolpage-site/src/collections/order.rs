//! Sorting.

use std::cmp::Ordering;

use serde_json::Value;
use toolpage_query::language::Linked;
use toolpage_query::natural_order;
use toolpage_query::words::fold;

use super::Collection;
use super::misorder::check_order;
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
        value.as_f64().map_or_else(|| Self::of_text(value), Self::Number)
    }

    fn of_text(value: &Value) -> Self {
        Self::Text(fold(field::as_text(value).trim(), &Linked))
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
    // One piece of text makes a whole field text, as with the versions 4.1 and 4.1.2.
    let is_numeric =
        |path| records.iter().flat_map(|record| field::values(&record.fields, path)).all(Value::is_number);
    let rankers: Vec<_> = fields
        .iter()
        .map(|(path, _)| (*path, if is_numeric(path) { Rank::of } else { Rank::of_text }))
        .collect();
    let ranks = |record: &Record| -> Vec<_> {
        rankers
            .iter()
            .map(|(path, rank)| field::values(&record.fields, path).first().map(|first| rank(first)))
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

pub fn check_sort(
    collection: &Collection,
    sort: Option<&Sort>,
    key: Key<'_>,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    fields(sort)
        .into_iter()
        .try_for_each(|(path, _)| check_order(collection, path, &collection.column(path, key)?, warnings))
}
