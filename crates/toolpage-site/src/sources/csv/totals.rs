//! The rows in which a spreadsheet adds up its records. A firm or a film may be called "Total" too.

use super::decimal::Decimal;
use super::rows::Row;
use crate::Error;
use crate::sources::{Fault, Text};

const LABELS: [&str; 28] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "average",
    "suma",
    "total general",
    "totales",
    "promedio",
    "somme",
    "total général",
    "moyenne",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "ergebnis",
    "totale",
    "totaal",
    "soma",
    "summa",
    "razem",
    "итого",
    "всего",
    "合計",
    "合计",
    "总计",
    "합계",
];
const LONGEST_LABEL: usize = 60;
/// Amounts are saved as they are shown, so their sum may be a cent or two off.
const ROUNDING: f64 = 0.025;

fn is_label(cell: &str) -> bool {
    cell.len() <= LONGEST_LABEL && LABELS.contains(&cell.trim_end_matches([':', ' ']).to_lowercase().as_str())
}

/// Such as `Total hours` and `North total`.
fn has_label(cell: &str) -> bool {
    cell.len() <= LONGEST_LABEL
        && [cell.split(' ').next(), cell.rsplit(' ').next()].into_iter().flatten().any(is_label)
}

/// What a cell is worth under each way of writing numbers.
fn amounts(cell: &str) -> [Option<f64>; 2] {
    let bare = cell.trim_matches(|c: char| "$€£¥₹%".contains(c) || c.is_whitespace());
    Decimal::BOTH.map(|way| way.literal(bare)?.parse().ok())
}

/// The cells that are neither empty nor amounts.
fn words(row: &Row) -> Vec<&str> {
    row.cells
        .iter()
        .map(String::as_str)
        .filter(|cell| !cell.is_empty() && amounts(cell) == [None; 2])
        .collect()
}

/// A column so far.
#[derive(Default, Clone, Copy)]
struct Sum {
    /// Under each way of writing numbers.
    totals: [f64; 2],
    /// The amounts in it other than zero.
    terms: usize,
}

#[derive(Default)]
struct Sums(Vec<Sum>);

impl Sums {
    fn add(&mut self, row: &Row) {
        self.0.resize(self.0.len().max(row.cells.len()), Sum::default());
        for (sum, cell) in self.0.iter_mut().zip(&row.cells) {
            let amounts = amounts(cell).map(|amount| amount.unwrap_or(0.0));
            sum.totals = [sum.totals[0] + amounts[0], sum.totals[1] + amounts[1]];
            sum.terms += usize::from(amounts != [0.0; 2]);
        }
    }

    /// For each amount in `row`, how many terms add up to it, if its column does.
    fn terms_of(&self, row: &Row) -> impl Iterator<Item = Option<usize>> {
        let cells = self.0.iter().zip(row.cells.iter().map(|cell| amounts(cell)));
        cells.filter(|(_, amounts)| *amounts != [None; 2]).map(|(sum, amounts)| {
            let is_equal =
                |way: usize| amounts[way].is_some_and(|amount| (sum.totals[way] - amount).abs() < ROUNDING);
            let is_telling = |way: usize| sum.totals[way].abs() > 10.0 * ROUNDING;
            (0..2).any(|way| is_equal(way) && is_telling(way)).then_some(sum.terms)
        })
    }

    fn is_partly_in(&self, row: &Row) -> bool {
        self.terms_of(row).any(|terms| terms.is_some())
    }

    /// One column may add up by chance, as one of zeros and ones easily does.
    fn is_wholly_in(&self, row: &Row) -> bool {
        self.terms_of(row).all(|terms| terms.is_some()) && self.terms_of(row).any(|terms| terms > Some(1))
    }
}

/// Takes out a last row that is surely totals. One that only may be is an error, unless the author has `chosen`.
pub fn remove(text: &Text, rows: &mut Vec<Row>, chosen: Option<bool>) -> Result<(), Error> {
    let is_labelled = |row: &Row| row.cells.iter().any(|cell| has_label(cell));
    let first_unnamed = || rows.iter().position(|row| words(row).is_empty());
    let ends_unnamed = matches!(&rows[..], [_, _, .., last] if words(last).is_empty())
        && first_unnamed() == Some(rows.len() - 1);
    if chosen == Some(false) || rows.len() < 2 || !(ends_unnamed || rows.iter().any(is_labelled)) {
        return Ok(());
    }
    let (mut all, mut group, last) = (Sums::default(), Sums::default(), rows.len() - 1);
    let mut is_numbered = true;
    for (place, row) in std::mem::take(rows).into_iter().enumerate() {
        is_numbered &= row.cells.first().is_some_and(|cell| cell.parse() == Ok(place + 1));
        let adds_up = all.is_partly_in(&row) || group.is_partly_in(&row);
        let (is_sure, is_likely) = match words(&row)[..] {
            // A row that has the next number is a record, though 1 and 2 make 3.
            _ if is_numbered => (false, false),
            [] => (false, place == last && ends_unnamed && adds_up),
            [word] if is_label(word) => (
                place == last && all.is_wholly_in(&row),
                adds_up || (place == last || place == 0) && row.filled() > 1,
            ),
            [word] => (false, has_label(word) && adds_up),
            [word, ..] => (false, place == last && is_label(word) && adds_up),
        };
        if !is_likely {
            all.add(&row);
            group.add(&row);
            rows.push(row);
        } else if is_sure || chosen == Some(true) {
            group = Sums::default();
        } else {
            return Err(text.error(row.line, Fault::MaybeTotals));
        }
    }
    Ok(())
}
