//! A file's text, and the line of each part of it.

use std::path::Path;
use std::sync::Arc;

use super::{FILE_BYTES, Fault};
use crate::Error;
use crate::error::Place;

/// Its lines all end with a line feed, however they were saved.
pub struct Text {
    path: Arc<Path>,
    content: String,
    line_ends: Vec<usize>,
}

pub fn start_of(path: &Path) -> Place {
    Place { path: path.into(), line: 1 }
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let about = std::fs::metadata(path).map_err(Error::file(path))?;
        if !about.is_file() {
            return Err(start_of(path).error(Fault::NotAFile));
        }
        if about.len() > FILE_BYTES as u64 {
            return Err(start_of(path).error(Fault::TooLarge));
        }
        Self::decode(path, &std::fs::read(path).map_err(Error::file(path))?)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let (decoded, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let mut content = decoded.replace("\r\n", "\n").replace('\r', "\n");
        if !content.ends_with('\n') {
            content.push('\n');
        }
        let line_ends = memchr::memchr_iter(b'\n', content.as_bytes()).collect();
        let text = Self { path: path.into(), content, line_ends };
        let (sign, fault) =
            if is_malformed { (char::REPLACEMENT_CHARACTER, Fault::NotUtf8) } else { ('\0', Fault::Nul) };
        match text.content.find(sign) {
            Some(offset) => Err(text.error(text.line_of(text.all(), offset), fault)),
            None => Ok(text),
        }
    }

    pub fn all(&self) -> &str {
        &self.content
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line of the byte at `offset` in `part`, which is a slice of this text.
    pub fn line_of(&self, part: &str, offset: usize) -> usize {
        let offset = part.as_ptr().addr() - self.content.as_ptr().addr() + offset;
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    pub fn place(&self, line: usize) -> Place {
        Place { path: self.path.clone(), line: line.min(self.line_ends.len()) }
    }

    /// What a parser of `format` said. It cannot know that a no-break space is the cause, and nobody can see one.
    pub fn syntax_error(&self, line: usize, format: &'static str, reason: String) -> Error {
        let is_misspaced = |text: &str| {
            text.trim_start_matches([' ', '-']).starts_with('\u{a0}')
                || text.split_once([':', '=']).is_some_and(|(key, rest)| {
                    key.ends_with('\u{a0}') || rest.trim_start_matches(' ').starts_with('\u{a0}')
                })
        };
        // A parser may notice only on the next line.
        let near = (1..).zip(self.content.lines()).take(line).skip(line.saturating_sub(2));
        match near.filter(|(_, text)| is_misspaced(text)).last() {
            Some((line, _)) => self.error(line, Fault::NoBreakSpace),
            None => self.error(line, Fault::Syntax(format, reason)),
        }
    }

    pub fn error(&self, line: usize, fault: Fault) -> Error {
        self.place(line).error(fault)
    }
}
