//! Writes marked Markdown. Breaks, spaces and opening syntax are held back until some text follows them.

use toolpage_query::marked::{CLOSE, OPEN};

#[derive(Default)]
pub struct Writer {
    pub out: String,
    /// What starts each line within lists and quotes.
    pub indent: String,
    /// Stands for the end of the indent on the next line: a bullet or a number.
    pub bullet: String,
    /// Opening syntax that no text has followed yet.
    pub opening: String,
    /// Within a heading, link or cell, where a break can only be a space.
    pub is_one_line: bool,
    pub is_code: bool,
    pub is_cell: bool,
    breaks: usize,
    /// The indent of the empty lines among those breaks.
    outer_indent: usize,
    has_space: bool,
    /// The last byte written, if it is text that whatever follows may yet turn into syntax.
    undecided: Option<u8>,
}

fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// Whether `byte` is syntax when `next` follows it.
fn starts_syntax(byte: u8, next: u8) -> bool {
    match byte {
        b'\\' => next.is_ascii_punctuation(),
        b'<' => next.is_ascii_alphabetic() || matches!(next, b'/' | b'!' | b'?'),
        b']' => next == b'(',
        b'!' => next == b'[',
        _ => false,
    }
}

impl Writer {
    /// Escapes the end of the last text, if `next` makes that necessary.
    fn decide(&mut self, next: u8) {
        if let Some(byte) = self.undecided.take().filter(|byte| starts_syntax(*byte, next)) {
            self.out.pop();
            self.syntax("\\");
            self.out.push(byte.into());
        }
    }

    pub fn syntax(&mut self, syntax: &str) {
        let Some(first) = syntax.bytes().next() else { return };
        self.decide(first);
        match self.out.strip_suffix(CLOSE) {
            Some(open) => self.out.truncate(open.len()),
            None => self.out.push(OPEN),
        }
        self.out.push_str(syntax);
        self.out.push(CLOSE);
    }

    /// Asks for `count` line breaks before the next text.
    pub fn separate(&mut self, count: usize) {
        if self.is_one_line {
            self.has_space = true;
        } else {
            self.outer_indent =
                if self.breaks == 0 { self.indent.len() } else { self.outer_indent.min(self.indent.len()) };
            // The first block of a list item goes on the bullet's line, and keeps the list tight.
            self.breaks = self.breaks.max(if self.bullet.is_empty() { count } else { 1 });
        }
    }

    /// Writes what was held back. Returns whether that began a line.
    pub fn flush(&mut self) -> bool {
        let is_new_line = self.breaks > 0 || self.out.is_empty();
        self.undecided.take_if(|_| is_new_line || self.has_space);
        if is_new_line {
            let (indent, bullet) = (std::mem::take(&mut self.indent), std::mem::take(&mut self.bullet));
            let breaks = if self.out.is_empty() { 0 } else { self.breaks };
            for line in (0..breaks).rev() {
                self.out.push('\n');
                if line > 0 {
                    self.syntax(indent[..self.outer_indent.min(indent.len())].trim_end());
                }
            }
            self.syntax(&indent[..indent.len().saturating_sub(bullet.len())]);
            self.syntax(&bullet);
            self.indent = indent;
        } else if self.has_space {
            self.out.push(' ');
        }
        (self.breaks, self.has_space) = (0, false);
        let is_bare = self.opening.is_empty();
        if !is_bare {
            let opening = std::mem::take(&mut self.opening);
            self.syntax(&opening);
        }
        is_new_line && is_bare
    }

    /// Text whose white space collapses, and in which nothing is taken for syntax.
    pub fn text(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let mut at = 0;
        while at < bytes.len() {
            let gap = if bytes[at..].starts_with("\u{a0}".as_bytes()) {
                2
            } else {
                usize::from(is_space(bytes[at]))
            };
            if gap > 0 {
                (self.has_space, at) = (true, at + gap);
                continue;
            }
            let is_line_start = self.flush();
            self.decide(bytes[at]);
            let (start, mut done) = (at, at);
            while let Some(&byte) = bytes.get(at) {
                if byte.is_ascii_alphanumeric() {
                    at += 1;
                    continue;
                }
                let next = bytes.get(at + 1).copied().unwrap_or(b' ');
                let is_escaped = match byte {
                    b' ' if !is_space(next) && next != 0xc2 => false,
                    0..=b' ' => break,
                    0xc2 if next == 0xa0 => break,
                    b'|' => self.is_cell,
                    _ if self.is_code => false,
                    b'*' | b'`' => true,
                    b'_' => at == start || !bytes[at - 1].is_ascii_alphanumeric(),
                    b'#' | b'>' => is_line_start && at == start,
                    b'-' | b'+' => is_line_start && at == start && is_space(next),
                    b'~' => is_line_start && text[at..].starts_with("~~~") && at == start,
                    _ => starts_syntax(byte, next),
                };
                if is_escaped {
                    self.out.push_str(&text[done..at]);
                    self.syntax("\\");
                    done = at;
                }
                at += 1;
            }
            self.out.push_str(&text[done..at]);
            self.undecided = (!self.is_code).then_some(bytes[at - 1]);
        }
    }

    /// A line of its own that is all syntax.
    pub fn syntax_line(&mut self, syntax: &str) {
        self.separate(1);
        self.flush();
        self.syntax(syntax);
    }

    /// A line of its own, exactly as it is. It has no control character but the tab.
    pub fn verbatim_line(&mut self, line: &str) {
        self.syntax_line("");
        self.out.push_str(line);
    }
}
