//! The type of each column, which all of its cells decide together.

use serde_json::Value;

use super::CsvOptions;
use super::decimal::Decimal;
use super::rows::{Delimiter, Row};
use crate::Error;
use crate::error::Quoted;
use crate::sources::{Fault, Text, field, number};

/// The years 1982 to 2064, as a spreadsheet counts days.
const RECENT_DAYS: std::ops::Range<f64> = 30_000.0..60_000.0;

pub struct Column<'a> {
    pub name: &'a str,
    place: usize,
    rows: &'a [Row],
    is_text: bool,
    list_mark: Option<&'a str>,
    /// The ways of writing under which every cell is a number.
    fits: Vec<Decimal>,
}

fn boolean(cell: &str) -> Option<Value> {
    [true, false].into_iter().find(|flag| cell.eq_ignore_ascii_case(&flag.to_string())).map(Value::from)
}

impl<'a> Column<'a> {
    pub fn new(name: &'a str, place: usize, rows: &'a [Row], options: &'a CsvOptions) -> Self {
        let list_mark =
            options.lists.iter().find(|(key, _)| field::is_same_name(key, name)).map(|(_, mark)| &**mark);
        let is_text = list_mark.is_some() || options.text.iter().any(|key| field::is_same_name(key, name));
        let mut column = Self { name, place, rows, is_text, list_mark, fits: Vec::new() };
        let fits = |way: &Decimal| !is_text && column.filled().all(|(_, cell)| way.literal(cell).is_some());
        column.fits = Decimal::BOTH.into_iter().filter(fits).collect();
        column
    }

    /// The cells that are not empty, with their lines.
    fn filled(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.rows.iter().map(|row| (row.line, &*row.cells[self.place])).filter(|(_, cell)| !cell.is_empty())
    }

    /// The way of writing that these cells leave no doubt about, as `12,5` does and `1,234` does not.
    fn proves(&self) -> Option<Decimal> {
        let [way] = self.fits[..] else { return None };
        self.filled().any(|(_, cell)| cell.contains(way.mark())).then_some(way)
    }

    /// How to read the cells as numbers, if they are that.
    fn way(
        &self,
        text: &Text,
        known: Option<Decimal>,
        delimiter: Delimiter,
    ) -> Result<Option<Decimal>, Error> {
        let marked = self.filled().find(|(_, cell)| cell.contains(['.', ',']));
        let way = match (known, marked) {
            _ if self.fits.is_empty() => return Ok(None),
            (Some(way), _) => way,
            (None, None) => Decimal::Point,
            // Between commas, a point is a decimal point.
            _ if delimiter == Delimiter::Comma && !self.filled().any(|(_, cell)| cell.contains(',')) => {
                Decimal::Point
            }
            (None, Some((line, cell))) => {
                return Err(
                    text.error(line, Fault::AmbiguousNumber { value: cell.into(), column: self.name.into() })
                );
            }
        };
        Ok(self.fits.contains(&way).then_some(way))
    }

    /// Every cell as `read` takes it, or `None` if it does not take them all.
    fn each(&self, read: impl Fn(&str) -> Option<Value>) -> Option<Vec<Value>> {
        let cells = self.rows.iter().map(|row| &row.cells[self.place]);
        cells.map(|cell| if cell.is_empty() { Some(Value::Null) } else { read(cell) }).collect()
    }

    fn values(&self, way: Option<Decimal>) -> Vec<Value> {
        let as_text = |cell: &str| match self.list_mark {
            Some(mark) => cell.split(mark).map(str::trim).filter(|member| !member.is_empty()).collect(),
            None => Value::from(cell),
        };
        way.and_then(|way| self.each(|cell| number::exact(&way.literal(cell)?)))
            .or_else(|| self.each(|cell| boolean(cell).filter(|_| !self.is_text)))
            .or_else(|| self.each(|cell| Some(as_text(cell))))
            .unwrap_or_default()
    }

    /// Tells of a column that one stray cell, such as `n/a`, keeps from being numbers.
    fn stray_cell(&self, text: &Text) -> Option<String> {
        let is_number =
            |cell: &str| cell.starts_with('0') || Decimal::BOTH.iter().any(|way| way.literal(cell).is_some());
        let strays: Vec<_> = self.filled().filter(|(_, cell)| !is_number(cell)).collect();
        let (line, cell) =
            strays.first().filter(|_| !self.is_text && strays.len() * 2 < self.filled().count())?;
        let (place, name, cell) = (text.place(*line), Quoted::from(self.name), Quoted::from(cell));
        Some(format!(
            "{place}: {cell} is not a number, so the whole column {name} is text. \
             Correct or empty the cell, or confirm with `csv.text = [{name}]`."
        ))
    }

    /// Tells of dates that a spreadsheet saved as its own count of days.
    fn day_counts(&self, text: &Text) -> Option<String> {
        let is_count = |(_, cell): (_, &str)| cell.parse().is_ok_and(|days: f64| RECENT_DAYS.contains(&days));
        let is_dated = self.name.to_lowercase().split([' ', '_', '-']).any(|word| word == "date");
        let (line, cell) = self.filled().next().filter(|_| is_dated && self.filled().all(is_count))?;
        let (place, name) = (text.place(line), Quoted::from(self.name));
        Some(format!(
            "{place}: {name} is the number {cell}. Format the column as dates like 2027-03-15, and export it again."
        ))
    }
}

/// The values of each column, from the top down.
pub fn read(
    text: &Text,
    columns: &[Column<'_>],
    chosen: Option<Decimal>,
    delimiter: Delimiter,
    warnings: &mut Vec<String>,
) -> Result<Vec<std::vec::IntoIter<Value>>, Error> {
    let proven: Vec<_> = columns.iter().filter_map(Column::proves).collect();
    let of_file = proven.first().copied().filter(|first| proven.iter().all(|way| way == first));
    let read_one = |column: &Column<'_>| {
        let way = column.way(text, column.proves().or(chosen).or(of_file), delimiter)?;
        warnings.extend(if way.is_some() { column.day_counts(text) } else { column.stray_cell(text) });
        Ok(column.values(way).into_iter())
    };
    columns.iter().map(read_one).collect()
}
