//! Tables. Markdown has no cells that span, and no room for structure within one.

use super::Renderer;
use crate::content::shown::{Within, is_content};
use crate::html::{Element, Tag};

/// Spans count only in these first columns, so that a few cells cannot make a huge table.
const SPANNED_COLUMNS: usize = 32;

/// Each row's cells, with `None` where one from the left or from above reaches.
fn grid<'a>(rows: &[Element<'a>]) -> Vec<Vec<Option<Element<'a>>>> {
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

fn is_caption(element: &Element<'_>) -> bool {
    element.tag() == Tag::Block && element.text() == "caption"
}

/// Whether a part of a table shows text that is in no cell of a row.
fn has_loose_text(part: Element<'_>, is_in_row: bool, within: Within<'_>) -> bool {
    match part.tag() {
        Tag::Text => !part.text().trim().is_empty(),
        Tag::Cell if is_in_row => false,
        _ if !is_content(part, within) => false,
        tag => part.children().any(|child| has_loose_text(child, is_in_row || tag == Tag::Row, within)),
    }
}

impl Renderer<'_> {
    pub(super) fn table(&mut self, table: Element<'_>) {
        let within = self.within;
        let is_layout = table.descendants().any(|inner| matches!(inner.tag(), Tag::Table | Tag::Heading(_)))
            || table.children().any(|part| !is_caption(&part) && has_loose_text(part, false, within));
        if is_layout {
            self.block(table, 2);
        } else if table.descendants().any(|inner| inner.tag() == Tag::Pre) {
            self.within.code = true;
            self.block(table, 2);
            self.within = within;
        } else {
            table.children().filter(is_caption).for_each(|caption| self.node(caption));
            let is_passed_over = |part: Element<'_>| is_caption(&part) || !is_content(part, within);
            let mut rows = table.outermost(|part| part.tag() == Tag::Row || is_passed_over(part));
            rows.retain(|row| !is_passed_over(*row));
            self.rows(&grid(&rows));
        }
    }

    fn rows(&mut self, rows: &[Vec<Option<Element<'_>>>]) {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        self.writer.separate(2);
        for (number, cells) in rows.iter().enumerate() {
            self.writer.syntax_line("|");
            (self.writer.is_one_line, self.writer.is_cell) = (true, true);
            for cell in cells {
                self.writer.separate(1);
                cell.iter().for_each(|cell| self.node(*cell));
                self.writer.flush();
                self.writer.syntax("|");
            }
            (self.writer.is_one_line, self.writer.is_cell) = (false, false);
            if number == 0 {
                self.writer.syntax(&" |".repeat(width - cells.len()));
                self.writer.syntax_line(&format!("|{}", " --- |".repeat(width)));
            }
        }
        self.writer.separate(2);
    }
}
