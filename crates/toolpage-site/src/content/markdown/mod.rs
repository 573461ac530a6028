//! Elements as Markdown.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use toolpage_query::marked;

use super::grid::grid;
use super::labels;
use super::links::{Place, resolve};
use super::shown::{Within, is_content, raw_text};
use super::writer::Writer;
use crate::html::{Element, Matches, Tag};

/// A link around more than this is around a whole section, whose structure matters more.
const LARGEST_LINK_NODES: usize = 60;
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
    /// Within a heading, code or a link, where further markup is noise.
    is_plain: bool,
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
        is_plain: false,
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

/// More backticks than any run in `text`, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = if text.contains('`') { text.split(|c| c != '`').map(str::len).max() } else { None };
    "`".repeat(least.max(longest.unwrap_or(0) + 1))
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
            Tag::Heading(level) => self.heading(element, level),
            Tag::Superscript => self.superscript(element),
            Tag::Inline if element.text() == "math" => match labels::formula(element) {
                Some(source) => self.verbatim("$", "$", &source),
                None => self.children(element),
            },
            Tag::Input => {
                if let Some(mark) = labels::task_box(element) {
                    self.writer.flush();
                    self.writer.syntax(mark);
                    self.writer.text(" ");
                }
            }
            tag if self.is_plain && !tag.is_block() => self.children(element),
            Tag::Image => {
                let source = element.attribute("src").and_then(|source| resolve(source, self.place));
                if let Some((source, text)) = source.zip(element.attribute("alt")) {
                    self.wrap("![", &format!("]({source})"), |this| this.writer.text(text));
                }
            }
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

    fn plainly(&mut self, element: Element<'_>) {
        let was_plain = std::mem::replace(&mut self.is_plain, true);
        self.children(element);
        self.is_plain = was_plain;
    }

    fn heading(&mut self, element: Element<'_>, level: u8) {
        self.writer.separate(2);
        // Syntax that is written next joins any that came last.
        let is_in_syntax = self.writer.out.ends_with(marked::CLOSE);
        let start = self.writer.out.len() - usize::from(is_in_syntax);
        let hashes = if self.writer.is_one_line { "" } else { &"###### "[usize::from(6 - level)..] };
        self.wrap(hashes, "", |this| this.plainly(element));
        let written = &self.writer.out[start..];
        let rest =
            written.split_once(marked::CLOSE).filter(|_| is_in_syntax).map_or(written, |(_, rest)| rest);
        let text = marked::plain(rest);
        self.headings.extend(Some((level, text.trim().to_owned())).filter(|(_, text)| !text.is_empty()));
        self.writer.separate(2);
    }

    fn link(&mut self, element: Element<'_>) {
        let href = element.attribute("href").unwrap_or_default();
        // The mark beside a heading that links to it.
        if href.starts_with('#')
            && element
                .descendants()
                .all(|inner| inner.tag() != Tag::Text || !inner.text().contains(char::is_alphanumeric))
        {
            return;
        }
        let is_kept = !self.is_plain && element.descendants().len() <= LARGEST_LINK_NODES;
        match is_kept.then(|| resolve(href, self.place)).flatten() {
            Some(url) => {
                let breaks = 2 * usize::from(element.descendants().any(|inner| inner.tag().is_block()));
                (breaks > 0).then(|| self.writer.separate(breaks));
                self.wrap("[", &format!("]({url})"), |this| this.children(element));
                (breaks > 0).then(|| self.writer.separate(breaks));
            }
            None => self.children(element),
        }
    }

    /// Without a mark, two to the seventh would read as 27.
    fn superscript(&mut self, element: Element<'_>) {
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
        self.writer.text(open);
        self.children(element);
        self.writer.text(close);
    }

    fn code(&mut self, element: Element<'_>) {
        let mut text = String::new();
        raw_text(element, self.within, &mut text);
        let fence = fence(&text, 1);
        let pad = if fence.len() > 1 { " " } else { "" };
        self.verbatim(&[&fence, pad].concat(), &[pad, &fence].concat(), &text);
    }

    fn verbatim(&mut self, open: &str, close: &str, text: &str) {
        self.writer.is_code = true;
        self.wrap(open, close, |this| this.writer.text(text));
        self.writer.is_code = false;
    }

    fn preformatted(&mut self, element: Element<'_>) {
        let mut text = String::new();
        raw_text(element, Within { code: true, ..self.within }, &mut text);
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

    fn list(&mut self, element: Element<'_>, is_ordered: bool) {
        let breaks = if self.writer.indent.ends_with("  ") { 1 } else { 2 };
        let mut number: u64 =
            element.attribute("start").and_then(|start| start.parse::<u32>().ok()).unwrap_or(1).into();
        self.writer.separate(breaks);
        for child in element.children() {
            if child.tag() != Tag::Item || !is_content(child, self.within) {
                self.node(child);
                continue;
            }
            let bullet = if is_ordered { format!("{number}. ") } else { "- ".to_owned() };
            number += 1;
            self.indented(&" ".repeat(bullet.len()), |this| {
                this.writer.bullet += &bullet;
                this.children(child);
                let unused = this.writer.bullet.len().saturating_sub(bullet.len());
                this.writer.bullet.truncate(unused);
            });
        }
        self.writer.separate(breaks);
    }

    fn table(&mut self, element: Element<'_>) {
        // Such a table is a page's layout, and not data.
        let within = self.within;
        if element.descendants().any(|inner| matches!(inner.tag(), Tag::Table | Tag::Heading(_))) {
            return self.block(element, 2);
        }
        if element.descendants().any(|inner| inner.tag() == Tag::Pre) {
            self.within.code = true;
            self.block(element, 2);
            self.within = within;
            return;
        }
        let mut rows = element.outermost(|row| row.tag() == Tag::Row);
        rows.retain(|row| is_content(*row, within));
        element.children().filter(|child| child.text() == "caption").for_each(|caption| self.node(caption));
        let rows = grid(&rows);
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        self.writer.separate(2);
        for (number, cells) in rows.into_iter().enumerate() {
            self.writer.syntax_line("|");
            (self.writer.is_one_line, self.writer.is_cell) = (true, true);
            for cell in &cells {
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
