//! A table's cells in their columns, since Markdown has none that span.

use crate::html::{Element, Tag};

/// Spans count only in these first columns, so that a few cells cannot make a huge table.
const SPANNED_COLUMNS: usize = 32;

/// Each row's cells, with `None` where one from the left or from above reaches.
pub fn grid<'a>(rows: &[Element<'a>]) -> Vec<Vec<Option<Element<'a>>>> {
    // For each column, the first row in which it is free.
    let mut free_from = [0_usize; SPANNED_COLUMNS];
    let placed = |(number, row): (usize, &Element<'a>)| {
        let mut cells = Vec::new();
        for cell in row.outermost(|cell| cell.tag() == Tag::Cell) {
            while free_from.get(cells.len()).is_some_and(|first| *first > number) {
                cells.push(None);
            }
            let span = |name| cell.attribute(name).and_then(|span| span.trim().parse::<u16>().ok());
            let [across, down] =
                ["colspan", "rowspan"].map(|name| usize::from(span(name).unwrap_or(1).max(1)));
            free_from.iter_mut().skip(cells.len()).take(across).for_each(|first| *first = number + down);
            cells.push(Some(cell));
        }
        cells
    };
    rows.iter().enumerate().map(placed).collect()
}
