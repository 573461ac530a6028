//! Collections. Each language has its rows in shards, and a column for each filter, so a call loads only what it uses.

mod column;
mod filter;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use filter::{Filter, Match};

use crate::input::Input;
use crate::language::{Linguist, best_match};
use crate::{File, Files, Request, Stop, listing};
use column::Column;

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
            Some((count, text)) => {
                *count += 1;
                *text += &line;
            }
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

/// For each shard, the row after its last.
fn shard_ends(sizes: &[u8]) -> Result<Vec<u32>, Stop> {
    let mut ends: Vec<u32> = serde_json::from_slice(sizes).map_err(|_| Stop::Damaged)?;
    let mut sum = 0_u32;
    for end in &mut ends {
        sum = sum.checked_add(*end).ok_or(Stop::Damaged)?;
        *end = sum;
    }
    Ok(ends)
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
    let filters = plan.filters.iter().enumerate();
    let given: Vec<_> =
        filters.filter_map(|(place, filter)| Some((place, filter, input.get(&filter.name)?))).collect();
    // Filters that shared a name could each repeat the work of one long value.
    let mut names: Vec<_> = given.iter().map(|(_, filter, _)| &*filter.name).collect();
    names.sort_unstable();
    if names.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Stop::Damaged);
    }
    let columns = given.iter().map(|(place, ..)| column_name(language, *place));
    files.require(columns.chain([sizes_name(language)]).map(path))?;

    let ends = shard_ends(files.get(&path(sizes_name(language)))?)?;
    let count = ends.last().map_or(0, |end| *end as usize);
    let mut passing: Option<Vec<usize>> = None;
    for (place, filter, wanted) in given {
        let column = Column(files.get(&path(column_name(language, place)))?);
        let passes = filter.apply(wanted, column, linguist)?;
        if passes.len() != count {
            return Err(Stop::Damaged);
        }
        passing.get_or_insert_with(|| (0..count).collect()).retain(|row| passes[*row]);
    }

    let (total, offset) = (passing.as_ref().map_or(count, Vec::len), input.count("offset"));
    let shown = (offset..total).take(input.count("limit").min(MOST_ITEMS));
    let rows: Vec<_> = shown.map(|place| passing.as_ref().map_or(place, |passing| passing[place])).collect();
    let shard_of = |row: &usize| ends.partition_point(|end| *end as usize <= *row);
    files.require(rows.iter().map(|row| path(rows_name(language, shard_of(row)))))?;
    let mut items = Vec::new();
    for group in rows.chunk_by(|a, b| shard_of(a) == shard_of(b)) {
        let shard = shard_of(&group[0]);
        let mut next_row = shard.checked_sub(1).map_or(0, |before| ends[before] as usize);
        let mut lines = files.text(&path(rows_name(language, shard)))?.split_terminator('\n');
        for row in group {
            items.push(lines.nth(row - next_row).ok_or(Stop::Damaged)?.to_owned());
            next_row = row + 1;
        }
    }
    Ok(listing(total, offset, &items))
}
