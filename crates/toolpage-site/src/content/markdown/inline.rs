//! Links, images, and what else stands within a line.

use super::Renderer;
use crate::content::labels;
use crate::content::links::resolve;
use crate::content::shown::raw_text;
use crate::html::{Element, Tag};

/// A link around more than this is around a whole section, whose structure matters more.
const LARGEST_LINK_NODES: usize = 60;

impl Renderer<'_> {
    pub(super) fn link(&mut self, element: Element<'_>) {
        let href = element.attribute("href").unwrap_or_default();
        // The mark beside a heading that links to it.
        if href.starts_with('#')
            && element
                .descendants()
                .all(|inner| inner.tag() != Tag::Text || !inner.text().contains(char::is_alphanumeric))
        {
            return;
        }
        let is_kept = !self.is_in_heading && element.descendants().len() <= LARGEST_LINK_NODES;
        match is_kept.then(|| resolve(href, self.place)).flatten() {
            Some(url) => {
                let has_blocks = element.descendants().any(|inner| inner.tag().is_block());
                if has_blocks {
                    self.writer.separate(2);
                }
                self.wrap("[", &format!("]({url})"), |this| this.children(element));
                if has_blocks {
                    self.writer.separate(2);
                }
            }
            None => self.children(element),
        }
    }

    /// Without a mark, two to the seventh would read as 27.
    pub(super) fn superscript(&mut self, element: Element<'_>) {
        let mut text = String::new();
        raw_text(element, self.within, &mut text);
        let (open, close) = match text.trim() {
            text if text.contains(' ') => ("^(", ")"),
            text if text.contains(|c: char| c.is_numeric())
                || text.chars().count() == 1 && text.is_ascii() =>
            {
                ("^", "")
            }
            _ => ("", ""),
        };
        // Nested ones would each hold a copy.
        drop(text);
        self.writer.text(open);
        self.children(element);
        self.writer.text(close);
    }

    pub(super) fn image(&mut self, element: Element<'_>) {
        let source = element.attribute("src").and_then(|source| resolve(source, self.place));
        if let Some((source, text)) = source.zip(element.attribute("alt")) {
            self.wrap("![", &format!("]({source})"), |this| this.writer.text(text));
        }
    }

    pub(super) fn task_box(&mut self, input: Element<'_>) {
        if let Some(mark) = labels::task_box(input) {
            self.writer.flush();
            self.writer.syntax(mark);
            self.writer.text(" ");
        }
    }
}
