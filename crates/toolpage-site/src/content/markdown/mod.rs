//! Elements as Markdown.

mod code;
mod inline;
mod list;
mod table;
mod writer;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use toolpage_query::marked;

use super::labels;
use super::links::Place;
use super::shown::{Within, is_content};
use crate::html::{Element, Matches, Tag};
use writer::Writer;

const DEEPEST_INDENT: usize = 40;

pub struct Rendered {
    pub text: String,
    /// The level and plain text of each.
    pub headings: Vec<(u8, String)>,
}

struct Renderer<'a> {
    writer: Writer,
    headings: Vec<(u8, String)>,
    within: Within<'a>,
    place: Place<'a>,
    /// Further markup is noise there.
    is_in_heading: bool,
    parts: &'a [Element<'a>],
    tabs: OnceCell<BTreeMap<&'a str, String>>,
}

pub fn render(parts: &[Element<'_>], is_main: bool, ignored: &Matches, place: Place<'_>) -> Rendered {
    let within = Within { main: is_main, article: false, code: false, ignored };
    let mut renderer = Renderer {
        writer: Writer::default(),
        headings: Vec::new(),
        within,
        place,
        is_in_heading: false,
        parts,
        tabs: OnceCell::new(),
    };
    parts.iter().for_each(|part| renderer.block(*part, 2));
    Rendered { text: renderer.writer.out, headings: renderer.headings }
}

/// `text` under a heading.
pub fn titled(title: &str, text: &str) -> String {
    let mut writer = Writer::default();
    writer.opening += "# ";
    writer.text(title);
    if text.is_empty() { writer.out } else { writer.out + "\n\n" + text }
}

impl Renderer<'_> {
    fn children(&mut self, element: Element<'_>) {
        let mut previous = None;
        for child in element.children() {
            if previous.replace(child).is_some_and(|previous| labels::are_apart(previous, child)) {
                self.writer.text(" ");
            }
            self.node(child);
        }
    }

    fn node(&mut self, element: Element<'_>) {
        // A tab is written above its panel.
        let is_moved =
            || element.has("role", "tab") && element.attribute("id").and_then(|id| self.tab(id)).is_some();
        if !is_content(element, self.within) || is_moved() {
            return;
        }
        let has_blocks = || element.descendants().any(|inner| inner.tag().is_block());
        match element.tag() {
            Tag::Text => self.writer.text(element.text()),
            Tag::Break => self.writer.separate(1),
            Tag::Anchor => self.link(element),
            Tag::Heading(level) if !self.is_in_heading => self.heading(element, level),
            Tag::Superscript => self.superscript(element),
            Tag::Inline if element.text() == "math" => match labels::formula(element) {
                Some(source) => self.verbatim("$", "$", &source),
                None => self.children(element),
            },
            Tag::Input => self.task_box(element),
            tag if self.is_in_heading && !tag.is_block() => self.children(element),
            Tag::Image => self.image(element),
            Tag::Strong if !has_blocks() => self.wrap("**", "**", |this| this.children(element)),
            Tag::Emphasis if !has_blocks() => self.wrap("*", "*", |this| this.children(element)),
            Tag::Struck if !has_blocks() => self.wrap("~~", "~~", |this| this.children(element)),
            Tag::Code if !has_blocks() => self.code(element),
            tag if !tag.is_block() => self.children(element),
            _ if self.writer.is_one_line => self.block(element, 1),
            Tag::Pre => self.preformatted(element),
            Tag::List { is_ordered } => self.list(element, is_ordered),
            Tag::Table => self.table(element),
            Tag::Quote => self.indented("> ", |this| this.block(element, 2)),
            _ => self.block(element, 2),
        }
    }

    fn block(&mut self, element: Element<'_>, breaks: usize) {
        let outer = self.within;
        self.within.article |= matches!(element.tag(), Tag::Article | Tag::Quote);
        self.writer.separate(breaks);
        if let Some(label) = self.label(element) {
            self.wrap("**", "**", |this| this.writer.text(&label));
            self.writer.separate(breaks);
        }
        self.children(element);
        self.writer.separate(breaks);
        self.within = outer;
    }

    /// The name of a callout or of a tab's panel.
    fn label(&self, element: Element<'_>) -> Option<String> {
        if element.tag() == Tag::Aside {
            return labels::callout(element).map(str::to_owned);
        }
        self.tab(labels::tab_of(element)?).cloned()
    }

    fn tab(&self, id: &str) -> Option<&String> {
        self.tabs.get_or_init(|| labels::tabs(self.parts)).get(id)
    }

    fn indented(&mut self, indent: &str, content: impl FnOnce(&mut Self)) {
        let outer = self.writer.indent.len();
        self.writer.separate(1);
        self.writer.indent += if outer < DEEPEST_INDENT { indent } else { "" };
        content(self);
        self.writer.indent.truncate(outer);
        self.writer.separate(1);
    }

    /// Puts syntax around content on one line, unless that turns out to be empty.
    fn wrap(&mut self, open: &str, close: &str, content: impl FnOnce(&mut Self)) {
        let (held, written) = (self.writer.opening.len(), self.writer.out.len());
        let was_one_line = std::mem::replace(&mut self.writer.is_one_line, true);
        self.writer.opening += open;
        content(self);
        self.writer.is_one_line = was_one_line;
        if self.writer.out.len() == written {
            self.writer.opening.truncate(held)
        } else {
            self.writer.syntax(close)
        }
    }

    fn heading(&mut self, element: Element<'_>, level: u8) {
        self.writer.separate(2);
        // Syntax that is written next joins any that came last.
        let is_in_syntax = self.writer.out.ends_with(marked::CLOSE);
        let start = self.writer.out.len() - usize::from(is_in_syntax);
        let hashes = if self.writer.is_one_line { "" } else { &"###### "[usize::from(6 - level)..] };
        self.is_in_heading = true;
        self.wrap(hashes, "", |this| this.children(element));
        self.is_in_heading = false;
        let written = &self.writer.out[start..];
        let rest =
            written.split_once(marked::CLOSE).filter(|_| is_in_syntax).map_or(written, |(_, rest)| rest);
        let text = marked::plain(rest);
        self.headings.extend(Some((level, text.trim().to_owned())).filter(|(_, text)| !text.is_empty()));
        self.writer.separate(2);
    }
}
