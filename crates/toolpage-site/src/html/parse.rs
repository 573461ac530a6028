//! From the standard tokenizer's events to a [`Document`].
//!
//! Of tree construction this has the end tags that may be left out. A full tree builder gives no source positions,
//! and would take longer than all the rest of a build.

use html5gum::{Emitter, State, Tokenizer, naive_next_state};

use super::Tag;
use super::document::{Attribute, Document, Node, wide};

/// Deeper elements become siblings, as they do in browsers.
const DEEPEST: usize = 256;

#[derive(Default)]
struct Builder {
    document: Document,
    strings: Vec<u8>,
    open: Vec<usize>,
    is_past_head: bool,
    position: u32,
    /// After the last `>`. The end of the page also ends a doctype, and nothing can be added after such a one.
    markup_end: usize,
    tag: PendingTag,
    /// The element whose content is raw text, while that lasts.
    raw: Vec<u8>,
    is_in_text: bool,
}

#[derive(Default)]
struct PendingTag {
    is_end: bool,
    is_self_closing: bool,
    source_start: u32,
    name: std::ops::Range<u32>,
    first_attribute: usize,
}

pub fn parse(source: &str) -> Document {
    let markup_end = source.rfind('>').map_or(0, |last| last + 1);
    let mut builder = Builder { strings: Vec::with_capacity(source.len()), markup_end, ..Builder::default() };
    builder.add(Tag::Frame, 0..0);
    builder.open.push(0);
    let Ok(()) = Tokenizer::new_with_emitter(source, &mut builder).try_for_each(|token| token.map(drop));
    builder.close_from(0);
    // The tokenizer cuts only at ASCII, so what was UTF-8 still is.
    Document { strings: String::from_utf8(builder.strings).unwrap_or_default(), ..builder.document }
}

impl Builder {
    fn mark(&self) -> u32 {
        self.strings.len() as u32
    }

    fn add(&mut self, tag: Tag, text: std::ops::Range<u32>) -> usize {
        let Document { nodes, attributes, .. } = &mut self.document;
        let first = if tag == Tag::Text { attributes.len() } else { self.tag.first_attribute };
        nodes.push(Node {
            tag,
            text,
            attributes: first as u32..attributes.len() as u32,
            end: nodes.len() as u32 + 1,
            start_tag: self.tag.source_start..self.position,
            source_end: self.position,
        });
        nodes.len() - 1
    }

    fn close_from(&mut self, depth: usize) {
        let end = self.document.nodes.len() as u32;
        for index in self.open.drain(depth..) {
            let node = &mut self.document.nodes[index];
            (node.end, node.source_end) = (end, self.position);
        }
    }

    fn open_tags(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.open.iter().map(|index| &self.document.nodes[*index]).enumerate().skip(1).rev()
    }

    fn begin_tag(&mut self, is_end: bool) {
        let (name, first_attribute) = (self.mark()..self.mark(), self.document.attributes.len());
        self.tag = PendingTag { is_end, is_self_closing: false, name, first_attribute, ..self.tag };
        self.is_in_text = false;
    }

    fn start_tag(&mut self) -> Option<State> {
        let name = &self.strings[wide(&self.tag.name)];
        let (tag, is_body) = (Tag::named(name), name == b"body");
        let is_foreign = self.tag.is_self_closing
            && (tag == Tag::Foreign || self.open_tags().any(|(_, open)| open.tag == Tag::Foreign));
        // The tokenizer's own table has this name without its last letter.
        let state = match name {
            b"noframes" => Some(State::RawText),
            b"noframe" => None,
            _ => naive_next_state(name),
        };
        let state = state.filter(|_| !is_foreign);
        if state.is_some() {
            self.raw = name.to_vec();
        }
        self.document.is_whole |= tag == Tag::Frame || (tag == Tag::Title && !self.is_past_head);
        self.is_past_head |= self.open.len() == 1 && (is_body || !(tag.is_for_head() || tag == Tag::Frame));
        if tag.is_block() || tag == Tag::Anchor {
            let mut ended = None;
            for (depth, open) in self.open_tags() {
                ended = tag.ends(open.tag).then_some(depth).or(ended);
                if !tag.reaches_past(open.tag) {
                    break;
                }
            }
            if let Some(depth) = ended {
                self.close_from(depth);
            }
        }
        let index = self.add(tag, self.tag.name.clone());
        if !(tag.is_void() || tag == Tag::Frame || is_foreign)
            && (self.open.len() < DEEPEST || state.is_some())
        {
            self.open.push(index);
        }
        state
    }

    fn end_tag(&mut self) {
        self.raw.clear();
        let name = &self.strings[wide(&self.tag.name)];
        if name == b"head" && !self.is_past_head && self.open.len() == 1 {
            (self.document.head_end, self.is_past_head) = (self.tag.source_start as usize, true);
        }
        // A browser starts the body at these.
        self.is_past_head |= self.open.len() == 1 && matches!(name, b"body" | b"html" | b"br");
        let is_named = |open: &Node| match (open.tag, name) {
            (Tag::Heading(_), [b'h', b'1'..=b'6']) => true,
            _ => self.strings[wide(&open.text)] == *name,
        };
        // A stray end tag does not reach out of a table, nor an inline one out of a block.
        let tag = Tag::named(name);
        let stops = |open: &Node| match tag {
            Tag::Inline | Tag::Strong | Tag::Emphasis => {
                open.tag.is_block() && open.tag != Tag::Paragraph && !name.contains(&b'-')
            }
            _ => open.tag == Tag::Table,
        };
        let found = self.open_tags().find(|(_, open)| is_named(open) || stops(open));
        if let Some((depth, _)) = found.filter(|(_, open)| is_named(open)) {
            self.close_from(depth);
        }
    }

    fn note_head_end(&mut self) {
        if !self.is_past_head && self.open.len() == 1 && self.position as usize <= self.markup_end {
            self.document.head_end = self.position as usize;
        }
    }
}

impl Emitter for &mut Builder {
    type Token = !;

    #[inline]
    fn move_position(&mut self, offset: isize) {
        self.position = self.position.wrapping_add_signed(offset as i32);
    }

    fn emit_string(&mut self, text: &[u8]) {
        if matches!(&*self.raw, b"script" | b"style") {
            return;
        }
        self.is_past_head |= !self.is_past_head && self.open.len() == 1 && !text.trim_ascii().is_empty();
        if !std::mem::replace(&mut self.is_in_text, true) {
            self.add(Tag::Text, self.mark()..self.mark());
        }
        self.strings.extend_from_slice(text);
        let end = self.mark();
        self.document.nodes.last_mut().into_iter().for_each(|node| node.text.end = end);
    }

    fn start_open_tag(&mut self) {
        self.tag.source_start = self.position - 1;
    }

    fn init_start_tag(&mut self) {
        self.begin_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.begin_tag(true);
    }

    fn push_tag_name(&mut self, name: &[u8]) {
        self.strings.extend_from_slice(name);
        self.tag.name.end = self.mark();
    }

    fn set_self_closing(&mut self) {
        self.tag.is_self_closing = true;
    }

    fn init_attribute(&mut self) {
        let mark = self.mark();
        self.document.attributes.push(Attribute {
            name: mark..mark,
            value_end: mark,
            source_start: self.position - 1,
        });
    }

    fn push_attribute_name(&mut self, name: &[u8]) {
        self.push_attribute_value(name);
        self.document.attributes.last_mut().into_iter().for_each(|last| last.name.end = last.value_end);
    }

    fn push_attribute_value(&mut self, value: &[u8]) {
        self.strings.extend_from_slice(value);
        let end = self.mark();
        self.document.attributes.last_mut().into_iter().for_each(|last| last.value_end = end);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let state = if self.tag.is_end {
            self.end_tag();
            None
        } else {
            self.start_tag()
        };
        self.note_head_end();
        state
    }

    fn emit_current_doctype(&mut self) {
        self.document.is_whole = true;
        self.note_head_end();
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.strings[wide(&self.tag.name)] == *self.raw
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<!> {
        None
    }

    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn emit_eof(&mut self) {}
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn set_force_quirks(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}

#[test]
fn the_head_never_ends_within_a_doctype_that_is_cut_short() {
    assert_eq!(["<!doctype html", "<html><!doctype"].map(|page| parse(page).head_end), [0, 6]);
}
