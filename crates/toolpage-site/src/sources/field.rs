//! Fields by name. A dot goes into a record, or into each record of a list; case and spacing do not matter.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};
use toolpage_query::language::{Linguist, Linked};

fn without_spacing(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-')).flat_map(char::to_lowercase)
}

/// The letters by which `Start Time`, `start_time` and `startTime` are one name.
pub fn letters(name: &str) -> String {
    without_spacing(&Linked.canonical(name)).collect()
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    // This is asked of every key of every record, so the usual case allocates nothing.
    if a.is_ascii() && b.is_ascii() {
        without_spacing(a).eq(without_spacing(b))
    } else {
        letters(a) == letters(b)
    }
}

/// A string as it is, and any other value as JSON.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed)
}

fn member<'a>(record: &'a Value, name: &str) -> Option<&'a Value> {
    let fields = record.as_object()?;
    fields
        .get(name)
        .or_else(|| fields.iter().find(|(key, _)| is_same_name(key, name)).map(|(_, value)| value))
}

fn visit<'a>(value: &'a Value, path: &str, found: &mut impl FnMut(&'a Value)) {
    if let Value::Array(items) = value {
        items.iter().for_each(|item| visit(item, path, found));
    } else if let Some(value) = member(value, path) {
        found(value);
    } else if let Some((inner, rest)) = path.split_once('.').and_then(|(a, b)| Some((member(value, a)?, b))) {
        visit(inner, rest, found);
    }
}

pub fn exists(record: &Value, path: &str) -> bool {
    let mut exists = false;
    visit(record, path, &mut |_| exists = true);
    exists
}

/// The values at `path`, with lists taken apart, and nulls and blank text left out.
pub fn values<'a>(record: &'a Value, path: &str) -> Vec<&'a Value> {
    fn spread<'a>(value: &'a Value, into: &mut Vec<&'a Value>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| spread(item, into)),
            Value::Null => {}
            Value::String(text) if text.trim().is_empty() => {}
            _ => into.push(value),
        }
    }
    let mut values = Vec::new();
    visit(record, path, &mut |value| spread(value, &mut values));
    values
}

/// Only these fields of a record, in its own shape and under these spellings. A missing one is null.
pub fn select(record: &Value, paths: &[impl AsRef<str>]) -> Value {
    match record {
        Value::Array(items) => return items.iter().map(|item| select(item, paths)).collect(),
        Value::Object(_) => {}
        _ => return Value::Null,
    }
    // For each field, the parts of it to keep, or `None` for all of it.
    let mut wanted: IndexMap<&str, Option<Vec<&str>>, foldhash::fast::RandomState> = IndexMap::default();
    for path in paths.iter().map(AsRef::as_ref) {
        match path.split_once('.').filter(|_| member(record, path).is_none()) {
            Some((name, rest)) => {
                wanted.entry(name).or_insert(Some(Vec::new())).iter_mut().for_each(|p| p.push(rest))
            }
            None => _ = wanted.insert(path, None),
        }
    }
    let pick = |(name, parts): (&str, Option<Vec<&str>>)| {
        let value = member(record, name).unwrap_or(&Value::Null);
        (name.to_owned(), parts.map_or_else(|| value.clone(), |parts| select(value, &parts)))
    };
    wanted.into_iter().map(pick).collect::<Map<_, _>>().into()
}

/// Adds the path of every field in `value` to `paths`.
pub fn collect_paths(value: &Value, prefix: &str, paths: &mut IndexSet<String>) {
    value.as_array().into_iter().flatten().for_each(|item| collect_paths(item, prefix, paths));
    for (name, inner) in value.as_object().into_iter().flatten() {
        paths.insert(format!("{prefix}{name}"));
        collect_paths(inner, &format!("{prefix}{name}."), paths);
    }
}

/// Sets a field, and removes its other spellings so that none can be read in its place.
pub fn replace(record: &mut Value, name: &str, value: Value) {
    if let Some(fields) = record.as_object_mut() {
        fields.retain(|key, _| !is_same_name(key, name));
        fields.insert(name.to_owned(), value);
    }
}
