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

/// The sum of each column so far, under each way of writing numbers.
#[derive(Default)]
struct Sums(Vec<[f64; 2]>);

impl Sums {
    fn add(&mut self, row: &Row) {
        self.0.resize(self.0.len().max(row.cells.len()), [0.0; 2]);
        for (sums, cell) in self.0.iter_mut().zip(&row.cells) {
            sums.iter_mut().zip(amounts(cell)).for_each(|(sum, amount)| *sum += amount.unwrap_or(0.0));
        }
    }

    fn is_in(&self, row: &Row) -> bool {
        let pairs = self.0.iter().zip(&row.cells).flat_map(|(sums, cell)| sums.iter().zip(amounts(cell)));
        pairs
            .filter_map(|(sum, amount)| Some((sum, amount?)))
            .any(|(sum, amount)| sum.abs() > 10.0 * ROUNDING && (sum - amount).abs() < ROUNDING)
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
    for (place, row) in std::mem::take(rows).into_iter().enumerate() {
        let adds_up = all.is_in(&row) || group.is_in(&row);
        let (is_sure, is_likely) = match words(&row)[..] {
            [] => (false, place == last && ends_unnamed && adds_up),
            [word] if is_label(word) => (
                place == last && place > 1 && adds_up,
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
