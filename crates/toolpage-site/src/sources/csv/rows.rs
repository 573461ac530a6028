//! Splits a table into rows of trimmed cells, by whichever delimiter it uses.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Error;
use crate::sources::{Fault, Text};

/// The rows that are enough to judge a table's layout by.
pub const SAMPLE: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[repr(u8)]
pub enum Delimiter {
    #[serde(rename = "|")]
    Bar = b'|',
    #[serde(rename = ",")]
    Comma = b',',
    #[serde(rename = ";")]
    Semicolon = b';',
    #[serde(rename = "\t")]
    Tab = b'\t',
}

/// Where two fit equally, the later is the likelier.
const DELIMITERS: [Delimiter; 4] = [Delimiter::Bar, Delimiter::Comma, Delimiter::Semicolon, Delimiter::Tab];

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    has_open_quote: bool,
}

impl Row {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells without the empty ones at the end.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The rows that have anything in them.
fn split<'a>(text: &'a Text, table: &'a str, delimiter: Delimiter) -> impl Iterator<Item = Row> + 'a {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter as u8).from_reader(table.as_bytes());
    let mut record = csv::StringRecord::new();
    let rows = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // With rows of any length allowed, and text that is already decoded, nothing can fail.
        reader.read_record(&mut record).ok().filter(|has_more| *has_more)?;
        let raw = table[start..reader.position().byte() as usize].trim_start_matches('\n');
        // The reader lets an open quote swallow the rows after it.
        let after = |rest: &'a str, cell: &str| {
            Some(rest.split_once(&format!("\"{}\"", cell.replace('"', "\"\"")))?.1)
        };
        let has_open_quote = record.iter().filter(|cell| cell.contains('\n')).try_fold(raw, after).is_none();
        let clean = |cell: &str| cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').to_owned();
        let cells = record.iter().map(clean).collect();
        Some(Row { line: text.line_of(raw, 0), cells, has_open_quote })
    });
    rows.filter(|row| row.filled() > 0)
}

/// The delimiter that gives the most rows of one width, or a comma for a table of one column.
fn detect(text: &Text, table: &str) -> Delimiter {
    let fit = |delimiter: Delimiter| {
        let widths: Vec<_> = split(text, table, delimiter).take(SAMPLE).map(|row| row.cells.len()).collect();
        let divided = || widths.iter().filter(|width| **width > 1);
        let best =
            divided().map(|width| (divided().filter(|other| *other == width).count(), *width)).max()?;
        (divided().count() > 1 || widths[0] > 1).then_some((best, delimiter))
    };
    let best = DELIMITERS.into_iter().filter_map(fit).max_by_key(|(score, _)| *score);
    best.map_or(Delimiter::Comma, |(_, delimiter)| delimiter)
}

/// The delimiter that a first line such as `sep=;` names, and the text after that line.
fn declared(all: &str) -> Option<(Delimiter, &str)> {
    let (first, rest) = all.split_once('\n')?;
    let mark = first.trim_start_matches('"').to_ascii_lowercase().strip_prefix("sep=")?.bytes().next()?;
    Some((DELIMITERS.into_iter().find(|delimiter| *delimiter as u8 == mark)?, rest))
}

pub fn read(text: &Text, chosen: Option<Delimiter>) -> Result<(Delimiter, Vec<Row>), Error> {
    let (declared, table) = declared(text.all()).unzip();
    let table = table.unwrap_or(text.all());
    let delimiter = chosen.or(declared).unwrap_or_else(|| detect(text, table));
    let rows: Vec<_> = split(text, table, delimiter).collect();
    match rows.iter().find(|row| row.has_open_quote) {
        Some(row) => Err(text.error(row.line, Fault::OpenQuote)),
        None => Ok((delimiter, rows)),
    }
}
