//! A page as a flat tree that knows where each tag stands in the source.

use std::ops::Range;

use super::Tag;

/// Nodes in document order, so that an element's descendants follow it.
#[derive(Default)]
pub struct Document {
    pub(super) nodes: Vec<Node>,
    pub(super) attributes: Vec<Attribute>,
    /// Names, values and text, with their references decoded.
    pub(super) strings: String,
    /// Where tags can be added to the head.
    pub head_end: usize,
    /// It has a doctype, a title or one of `html`, `head` and `body`, and so is not a fragment.
    pub is_whole: bool,
}

pub(super) struct Node {
    pub tag: Tag,
    /// An element's name, or the text.
    pub text: Range<u32>,
    pub attributes: Range<u32>,
    /// The first node after its descendants.
    pub end: u32,
    pub start_tag: Range<u32>,
    pub source_end: u32,
}

pub(super) struct Attribute {
    pub name: Range<u32>,
    pub value_end: u32,
    pub source_start: u32,
}

pub(super) fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// A node of a document.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: &'a Document,
    index: usize,
}

impl Document {
    /// The node that holds all the others.
    pub fn root(&self) -> Element<'_> {
        Element { document: self, index: 0 }
    }
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.document.nodes[self.index]
    }

    fn string(self, range: &Range<u32>) -> &'a str {
        self.document.strings.get(wide(range)).unwrap_or_default()
    }

    fn own_attributes(self) -> &'a [Attribute] {
        &self.document.attributes[wide(&self.node().attributes)]
    }

    pub fn tag(self) -> Tag {
        self.node().tag
    }

    /// An element's name, or a text node's text.
    pub fn text(self) -> &'a str {
        self.string(&self.node().text)
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let pair =
            move |each: &Attribute| (self.string(&each.name), self.string(&(each.name.end..each.value_end)));
        self.own_attributes().iter().map(pair)
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    /// Whether the attribute `name` is `value`, whatever its case.
    pub fn has(self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|found| found.trim().eq_ignore_ascii_case(value))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index: usize| (index < self.node().end as usize).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.node().end as usize))
    }

    pub fn descendants(self) -> impl ExactSizeIterator<Item = Self> {
        (self.index + 1..self.node().end as usize).map(move |index| Self { index, ..self })
    }

    /// The descendants that pass `test`, but for those within another or within something that is not shown.
    pub fn outermost(self, test: impl Fn(Self) -> bool) -> Vec<Self> {
        let (mut found, mut index) = (Vec::new(), self.index + 1);
        while index < self.node().end as usize {
            let element = Self { index, ..self };
            let passes = element.tag() != Tag::Text && test(element);
            found.extend(passes.then_some(element));
            let skips = passes || matches!(element.tag(), Tag::Inert | Tag::Foreign);
            index = if skips { element.node().end as usize } else { index + 1 };
        }
        found
    }

    /// Where its start tag begins in the source.
    pub fn source_start(self) -> usize {
        self.node().start_tag.start as usize
    }

    /// From its start tag to its end tag.
    pub fn source_range(self) -> Range<usize> {
        self.source_start()..self.node().source_end as usize
    }

    /// The same without its start tag.
    pub fn content_range(self) -> Range<usize> {
        wide(&(self.node().start_tag.end..self.node().source_end))
    }

    /// Where an attribute stands in `source`, with the space before it.
    pub fn attribute_range(self, name: &str, source: &str) -> Option<Range<usize>> {
        let place = self.attributes().position(|(other, _)| other == name)?;
        let start_of = |place: usize| self.own_attributes().get(place).map(|each| each.source_start as usize);
        let next = start_of(place + 1).unwrap_or(self.node().start_tag.end as usize - 1);
        let end = source.get(..next)?.trim_end_matches(|c: char| c == '/' || c.is_ascii_whitespace()).len();
        Some(source.get(..start_of(place)?)?.trim_ascii_end().len()..end)
    }
}
