//! Code, within a line and as a listing.

use super::Renderer;
use crate::content::shown::{Within, raw_text};
use crate::html::{Element, Tag};

/// More backticks than any run in `text`, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = if text.contains('`') { text.split(|c| c != '`').map(str::len).max() } else { None };
    "`".repeat(least.max(longest.unwrap_or(0) + 1))
}

impl Renderer<'_> {
    pub(super) fn code(&mut self, element: Element<'_>) {
        let mut text = String::new();
        raw_text(element, self.within, &mut text);
        let fence = fence(&text, 1);
        let pad = if fence.len() > 1 { " " } else { "" };
        self.verbatim(&[&fence, pad].concat(), &[pad, &fence].concat(), &text);
    }

    pub(super) fn verbatim(&mut self, open: &str, close: &str, text: &str) {
        self.writer.is_code = true;
        self.wrap(open, close, |this| this.writer.text(text));
        self.writer.is_code = false;
    }

    pub(super) fn preformatted(&mut self, element: Element<'_>) {
        let mut text = String::new();
        raw_text(element, Within { code: true, ..self.within }, &mut text);
        text.retain(|c| c >= ' ' || matches!(c, '\t' | '\n'));
        if text.trim().is_empty() {
            return;
        }
        let marked = [element].into_iter().chain(element.children().filter(|child| child.tag() == Tag::Code));
        let mut names = marked.flat_map(|each| {
            let classes = each.attribute("class").unwrap_or_default().split(' ');
            classes.filter_map(|class| class.strip_prefix("language-")).chain(each.attribute("data-language"))
        });
        let language = names.find(|name| name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'`'));
        let fence = fence(&text, 3);
        self.writer.separate(2);
        self.writer.syntax_line(&[&fence, language.unwrap_or_default()].concat());
        text.trim_start_matches('\n').trim_end().split('\n').for_each(|line| self.writer.verbatim_line(line));
        self.writer.syntax_line(&fence);
        self.writer.separate(2);
    }
}
