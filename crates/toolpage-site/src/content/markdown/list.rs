//! Lists, with the numbers that a browser shows.

use super::Renderer;
use crate::content::shown::is_content;
use crate::html::{Element, Tag};

/// An attribute as HTML reads an integer: up to its last digit, whatever follows.
fn integer(element: Element<'_>, name: &str) -> Option<i64> {
    let text = element.attribute(name)?.trim_ascii_start();
    let rest = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start_matches(|c: char| c.is_ascii_digit());
    text[..text.len() - rest.len()].parse::<i32>().ok().map(i64::from)
}

impl Renderer<'_> {
    pub(super) fn list(&mut self, list: Element<'_>, is_ordered: bool) {
        let within = self.within;
        let is_item = |child: &Element<'_>| child.tag() == Tag::Item && is_content(*child, within);
        let (first, step) = match list.attribute("reversed") {
            Some(_) => (list.children().filter(is_item).count() as i64, -1),
            None => (1, 1),
        };
        let mut next = integer(list, "start").unwrap_or(first);
        let breaks = if self.writer.indent.ends_with("  ") { 1 } else { 2 };
        self.writer.separate(breaks);
        for child in list.children() {
            if !is_item(&child) {
                self.node(child);
            } else if is_ordered {
                let number = integer(child, "value").unwrap_or(next);
                next = number + step;
                self.item(child, &format!("{number}. "));
            } else {
                self.item(child, "- ");
            }
        }
        self.writer.separate(breaks);
    }

    fn item(&mut self, item: Element<'_>, bullet: &str) {
        self.indented(&" ".repeat(bullet.len()), |this| {
            this.writer.bullet += bullet;
            this.children(item);
            let unused = this.writer.bullet.len().saturating_sub(bullet.len());
            this.writer.bullet.truncate(unused);
        });
    }
}
