//! Collections. Each language has its rows in shards, and a column for each filter, so a call loads only what it uses.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::{Input, is_same};
use crate::language::{Linguist, best_match};
use crate::order::{against_bound, are_written_alike};
use crate::words::fold;
use crate::{File, Files, Request, Stop, listing};

/// The largest `limit` of a collection tool or of the list of pages.
pub const MOST_ITEMS: usize = 500;
const SHARD_BYTES: usize = 48 << 10;

/// Where a collection tool's rows are, and how its parameters choose among them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The folder of its files.
    pub folder: String,
    /// Its parameters, in the order of their columns.
    pub filters: Vec<Filter>,
    /// The parameter that chooses one of `languages`, and whose default is the page's language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The languages, with the fallback first. Without that parameter there is one, with an empty name.
    pub languages: Vec<String>,
}

/// A parameter that filters on a field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// The parameter's name.
    pub name: String,
    /// How it compares.
    #[serde(rename = "match")]
    pub matching: Match,
}

/// How a parameter compares with a field. With a list, any member may match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// The same. If no record has exactly that text, then the same but for case and accents.
    #[default]
    Equals,
    /// The field holds every word of it, whatever the case and accents.
    Contains,
    /// The field is at least it.
    Min,
    /// The field is at most it.
    Max,
}

/// One record, as it is published.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// What a call returns for it.
    pub item: Value,
    /// Its value for each filter.
    pub keys: Vec<Value>,
}

fn sizes_name(language: usize) -> String {
    format!("{language}-sizes.bin")
}

fn column_name(language: usize, filter: usize) -> String {
    format!("{language}-column-{filter}.bin")
}

fn rows_name(language: usize, shard: usize) -> String {
    format!("{language}-rows-{shard}.bin")
}

/// The files for the rows of the language at this place in [`Plan::languages`].
pub fn write(language: usize, rows: &[Row], filters: usize) -> Vec<File> {
    let mut shards: Vec<(usize, String)> = Vec::new();
    for line in rows.iter().map(|row| format!("{}\n", row.item)) {
        match shards.last_mut().filter(|(_, text)| text.len() < SHARD_BYTES) {
            Some((count, text)) => (*count, *text) = (*count + 1, std::mem::take(text) + &line),
            None => shards.push((1, line)),
        }
    }
    let json = |value: Value| value.to_string().into_bytes();
    let mut files = vec![(sizes_name(language), json(shards.iter().map(|(count, _)| *count).collect()))];
    for filter in 0..filters {
        files.push((
            column_name(language, filter),
            json(rows.iter().map(|row| row.keys[filter].clone()).collect()),
        ));
    }
    files.extend(
        shards.into_iter().enumerate().map(|(shard, (_, text))| (rows_name(language, shard), text.into())),
    );
    files
}

fn members(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// For each value of a column, whether it passes.
fn apply(
    filter: &Filter,
    wanted: &Value,
    column: &[Value],
    linguist: &dyn Linguist,
) -> Result<Vec<bool>, Stop> {
    let each = |passes: &dyn Fn(&Value) -> bool| -> Vec<bool> {
        column.iter().map(|value| members(value).iter().any(passes)).collect()
    };
    let folded = |value: &Value| match value {
        Value::String(text) => Some(fold(text.trim(), linguist)),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    };
    let needle = folded(wanted).unwrap_or_default();
    let order = |value: &Value| match (value, wanted) {
        (Value::String(_), Value::String(_)) => {
            Some(against_bound(&folded(value).filter(|v| !v.is_empty())?, &needle))
        }
        _ => value.as_f64()?.partial_cmp(&wanted.as_f64()?),
    };
    if matches!(filter.matching, Match::Min | Match::Max) && wanted.is_string() {
        let texts: Vec<_> =
            column.iter().flat_map(members).filter(|value| value.as_str() > Some("")).collect();
        let is_numeric = |value: &&Value| {
            value.as_str().is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()))
        };
        let is_alike = |value: &&Value| folded(value).is_some_and(|text| are_written_alike(&text, &needle));
        if let Some(example) =
            texts.first().filter(|_| texts.iter().all(is_numeric) && !texts.iter().any(is_alike))
        {
            return Err(Stop::Input(format!(
                "{} is {wanted}, and has to be written like {example}.",
                filter.name
            )));
        }
    }
    Ok(match filter.matching {
        Match::Equals => Some(each(&|value| is_same(value, wanted)))
            .filter(|exact| exact.contains(&true))
            .unwrap_or_else(|| each(&|value| folded(value).is_some_and(|text| text == needle))),
        Match::Contains => each(&|value| {
            folded(value).is_some_and(|text| needle.split_whitespace().all(|word| text.contains(word)))
        }),
        Match::Min => each(&|value| order(value).is_some_and(|order| order.is_ge())),
        Match::Max => each(&|value| order(value).is_some_and(|order| order.is_le())),
    })
}

pub(crate) fn run(
    plan: &Plan,
    request: Request<'_>,
    input: &Input<'_>,
    files: &Files,
    linguist: &dyn Linguist,
) -> Result<String, Stop> {
    let asked = plan.language.as_ref().and_then(|name| input.text(name)).unwrap_or(request.page_language);
    let exact = plan.languages.iter().position(|language| language == asked);
    let language =
        exact.or_else(|| best_match(asked, plan.languages.iter().map(String::as_str))).unwrap_or(0);
    let path = |name: String| format!("{}/{name}", plan.folder);
    let array = |name: String| match serde_json::from_slice(files.get(&path(name))?) {
        Ok(Value::Array(values)) => Ok(values),
        _ => Err(Stop::Damaged),
    };
    let filters = plan.filters.iter().enumerate();
    let given: Vec<_> =
        filters.filter_map(|(place, filter)| Some((place, filter, input.get(&filter.name)?))).collect();
    let columns = given.iter().map(|(place, ..)| column_name(language, *place));
    files.require(columns.chain([sizes_name(language)]).map(path))?;

    let mut ends: Vec<usize> = Vec::new();
    for size in array(sizes_name(language))? {
        let size = size.as_u64().and_then(|size| usize::try_from(size).ok());
        ends.push(size.and_then(|size| size.checked_add(*ends.last().unwrap_or(&0))).ok_or(Stop::Damaged)?);
    }
    let count = *ends.last().unwrap_or(&0);
    let mut passing: Option<Vec<usize>> = None;
    for (place, filter, wanted) in given {
        let passes = apply(filter, wanted, &array(column_name(language, place))?, linguist)?;
        if passes.len() != count {
            return Err(Stop::Damaged);
        }
        passing.get_or_insert_with(|| (0..count).collect()).retain(|row| passes[*row]);
    }

    let (total, offset) = (passing.as_ref().map_or(count, Vec::len), input.count("offset"));
    let shown = (offset..total).take(input.count("limit").min(MOST_ITEMS));
    let rows: Vec<_> = shown.map(|place| passing.as_ref().map_or(place, |passing| passing[place])).collect();
    let shard_of = |row: &usize| ends.partition_point(|end| end <= row);
    files.require(rows.iter().map(|row| path(rows_name(language, shard_of(row)))))?;
    let mut items = Vec::new();
    for group in rows.chunk_by(|a, b| shard_of(a) == shard_of(b)) {
        let shard = shard_of(&group[0]);
        let first = shard.checked_sub(1).map_or(0, |before| ends[before]);
        let lines: Vec<_> = files.text(&path(rows_name(language, shard)))?.split('\n').collect();
        for row in group {
            items.push((*lines.get(row - first).ok_or(Stop::Damaged)?).to_owned());
        }
    }
    Ok(listing(total, offset, &items))
}
