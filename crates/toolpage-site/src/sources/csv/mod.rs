//! Tables as spreadsheets and people save them.

mod columns;
mod decimal;
mod rows;
mod totals;

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::Deserialize;
use toolpage_core::text::counted;

use super::{Content, Fault, Node, Text, field, number};
use crate::Error;
use crate::error::suggestion;
use columns::Column;
use decimal::Decimal;
use rows::{Delimiter, Row};

/// The rows that may stand above a table with several cells in them.
const MOST_NOTES: usize = 10;

/// How to read a CSV or TSV file, where the file itself does not show it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CsvOptions {
    /// What stands between cells.
    delimiter: Option<Delimiter>,
    /// The mark before a number's fraction. The other one then groups thousands.
    decimal: Option<Decimal>,
    /// The line that has the columns' names, counted from 1.
    header_line: Option<NonZeroUsize>,
    /// Columns that stay text although they look like numbers or booleans.
    text: Vec<String>,
    /// Columns whose cells are lists, each with what stands between its members.
    lists: BTreeMap<String, String>,
    /// Whether rows that look like totals are that, and are left out.
    totals: Option<bool>,
}

pub fn parse(text: &Text, options: &CsvOptions, warnings: &mut Vec<String>) -> Result<Node, Error> {
    let (delimiter, mut rows) = rows::read(text, options.delimiter)?;
    if rows.is_empty() {
        return Ok(Node { line: 1, content: Content::List(Vec::new()) });
    }
    let mut body = rows.split_off(find_header(text, &rows, options.header_line)? + 1);
    let header = &rows[rows.len() - 1];
    // Exports that were joined end to end repeat it.
    body.retain(|row| row.cells != header.cells);
    check_names(text, header, options)?;
    totals::remove(text, &mut body, options.totals)?;
    check_widths(text, header, &body, delimiter)?;

    let named = header.cells.iter().enumerate().filter(|(_, name)| !name.is_empty());
    let columns: Vec<_> = named.map(|(place, name)| Column::new(name, place, &body, options)).collect();
    let mut values = columns::read(text, &columns, options.decimal, delimiter, warnings)?;
    let record = |row: &Row| {
        let cells = columns.iter().zip(&mut values).filter_map(|(column, values)| {
            Some((column.name.to_owned(), Node::scalar(row.line, values.next()?)))
        });
        Node { line: row.line, content: Content::Map(cells.collect()) }
    };
    Ok(Node { line: header.line, content: Content::List(body.iter().map(record).collect()) })
}

/// The first row that is about as full as the table, after any narrower rows that an empty one sets apart.
fn find_header(text: &Text, rows: &[Row], line: Option<NonZeroUsize>) -> Result<usize, Error> {
    if let Some(line) = line {
        let place = rows.iter().position(|row| row.line == line.get());
        return place.ok_or_else(|| text.error(line.get(), Fault::NoHeader));
    }
    let sample = &rows[..rows.len().min(rows::SAMPLE)];
    let fullest = sample.iter().map(Row::filled).max().unwrap_or(0);
    let follows_notes = |place: &usize| {
        let (notes, row, next) = (&sample[..*place], &sample[*place], &sample[place + 1]);
        row.line > notes[place - 1].line + 1
            && row.cells.len() == next.cells.len()
            && notes.iter().all(|note| note.extent() < row.extent())
    };
    let start = (1..sample.len() - 1).take(MOST_NOTES).find(follows_notes).unwrap_or(0);
    let place = (start..sample.len()).find(|place| sample[*place].filled() * 2 > fullest).unwrap_or(0);
    if rows[place].cells.iter().all(|name| name.is_empty() || number::is_number(name)) {
        return Err(text.error(rows[place].line, Fault::NoHeader));
    }
    Ok(place)
}

fn check_names(text: &Text, header: &Row, options: &CsvOptions) -> Result<(), Error> {
    let names = || header.cells.iter().filter(|name| !name.is_empty());
    let mut seen = HashMap::new();
    for name in names() {
        if let Some(first) = seen.insert(field::letters(name), name) {
            return Err(text.error(header.line, Fault::DuplicateColumn(first.into(), name.into())));
        }
    }
    let mut wanted = options.text.iter().chain(options.lists.keys());
    match wanted.find(|name| !seen.contains_key(&field::letters(name))) {
        Some(name) => {
            Err(text.error(header.line, Fault::NoSuchColumn(name.into(), suggestion(name, names()))))
        }
        None => Ok(()),
    }
}

/// A cell too many or too few moves every later one into the wrong column, and that may be a private one.
fn check_widths(text: &Text, header: &Row, body: &[Row], delimiter: Delimiter) -> Result<(), Error> {
    let columns = header.extent();
    let is_even = body.windows(2).all(|pair| pair[0].cells.len() == pair[1].cells.len());
    let fits = |row: &&Row| {
        row.extent() <= columns
            && (row.cells.len() == header.cells.len() || is_even && row.cells.len() >= columns)
    };
    let Some(row) = body.iter().find(|row| !fits(row)) else { return Ok(()) };
    let (cells, columns) = match row.cells.len() {
        cells if cells == header.cells.len() => (row.extent(), columns),
        cells => (cells, header.cells.len()),
    };
    let (cells, delimiter) = (counted(cells, "cell"), char::from(delimiter as u8));
    Err(text.error(row.line, Fault::Ragged { cells, columns, header: header.line, delimiter }))
}
