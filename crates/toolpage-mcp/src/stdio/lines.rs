//! A stream as lines, in bounded memory.

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

/// Of a line that is too long only the two ends are kept, where clients put the request's id.
pub(super) const END_BYTES: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Line {
    Whole(Vec<u8>),
    TooLong { start: Vec<u8>, end: Vec<u8> },
}

pub(super) struct Lines<Input> {
    input: BufReader<Input>,
    longest: usize,
    line: Vec<u8>,
    is_cut: bool,
}

impl<Input: AsyncRead + Unpin> Lines<Input> {
    pub fn new(input: Input, longest: usize) -> Self {
        Self { input: BufReader::with_capacity(64 << 10, input), longest, line: Vec::new(), is_cut: false }
    }

    /// Safe to cancel: what has been read stays in `self`.
    pub async fn next(&mut self) -> Option<Line> {
        loop {
            let bytes = self.input.fill_buf().await.ok()?;
            let (end, available) = (memchr::memchr(b'\n', bytes), bytes.len());
            self.line.extend_from_slice(&bytes[..end.unwrap_or(available)]);
            self.input.consume(end.map_or(available, |end| end + 1));
            self.is_cut |= self.line.len() > self.longest;
            if self.is_cut {
                self.line.drain(END_BYTES..self.line.len() - END_BYTES);
            }
            if end.is_some() || (available == 0 && !self.line.is_empty()) {
                let line = std::mem::take(&mut self.line);
                return Some(if std::mem::take(&mut self.is_cut) {
                    Line::TooLong { start: line[..END_BYTES].to_vec(), end: line[END_BYTES..].to_vec() }
                } else {
                    Line::Whole(line)
                });
            } else if available == 0 {
                return None;
            }
        }
    }
}
