//! A page's bytes as text, and edits to that text as edits to the bytes, so that nothing else is encoded again.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub struct Source<'a> {
    bytes: &'a [u8],
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Some bytes are not text in that encoding.
    pub has_errors: bool,
}

/// Replaces a range, which begins and ends beside ASCII.
#[derive(Debug, Clone)]
pub struct Edit<T> {
    pub range: Range<usize>,
    pub with: T,
}

impl<'a> Source<'a> {
    /// A byte order mark overrules `declared`.
    pub fn decode(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Self {
        let (text, encoding, has_errors) = declared.unwrap_or(UTF_8).decode(bytes);
        Self { bytes, text, encoding, has_errors }
    }

    /// The same edits on the bytes. Their text has to be ASCII.
    pub fn encode(&self, mut edits: Vec<Edit<String>>) -> Vec<Edit<Vec<u8>>> {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let mark = Encoding::for_bom(self.bytes).map_or(0, |(_, length)| length);
        let (mut read, mut written) = (mark, 0);
        let mut place = |offset: usize| {
            if matches!(self.text, Cow::Borrowed(_)) {
                return mark + offset;
            }
            while written < offset && read < self.bytes.len() {
                written += decoder.decode_to_utf8(&self.bytes[read..=read], &mut [0; 16], false).2;
                read += 1;
            }
            read
        };
        let units = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let encoded = |Edit { range, with }: Edit<String>| Edit {
            range: place(range.start)..place(range.end),
            with: match self.encoding {
                encoding if encoding == UTF_16LE => units(&with, u16::to_le_bytes),
                encoding if encoding == UTF_16BE => units(&with, u16::to_be_bytes),
                _ => with.into_bytes(),
            },
        };
        edits.into_iter().map(encoded).collect()
    }
}

/// The pieces that `bytes` has after `edits`, which are in order.
pub fn edited<'a>(bytes: &'a [u8], edits: &'a [Edit<Vec<u8>>]) -> Vec<&'a [u8]> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for Edit { range, with } in edits {
        pieces.extend([&bytes[done..range.start.max(done)], with]);
        done = range.end.max(done);
    }
    pieces.push(&bytes[done..]);
    pieces
}
