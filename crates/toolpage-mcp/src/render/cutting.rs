//! A long result, read a piece at a time at a cost that follows the piece and not the whole.

use std::collections::VecDeque;
use std::sync::Mutex;

use toolpage_core::limits;
use toolpage_host::lock;

use crate::listing::own;

/// How many results can be read by turns before one has to be rendered again.
const MOST_BOOKMARKS: usize = 4;

pub(super) struct LongText {
    text: String,
    total: usize,
    /// Where the last read stopped.
    chars: usize,
    bytes: usize,
}

impl LongText {
    pub fn new(text: String) -> Self {
        Self { total: text.chars().count(), text, chars: 0, bytes: 0 }
    }

    fn seek(&mut self, chars: usize) -> (usize, usize) {
        let chars = chars.min(self.total);
        if chars < self.chars {
            (self.chars, self.bytes) = (0, 0);
        }
        let rest = &self.text[self.bytes..];
        self.bytes += rest.char_indices().nth(chars - self.chars).map_or(rest.len(), |(at, _)| at);
        self.chars = chars;
        (self.chars, self.bytes)
    }

    /// Up to `most` characters from `offset`, and the line that says how to read on.
    pub fn read(&mut self, call: &str, offset: usize, most: usize) -> (&str, String) {
        let ((first, start), (next, end)) = (self.seek(offset), self.seek(offset.saturating_add(most)));
        let span = format!("characters {first} to {next} of {}", self.total);
        let line = if next < self.total {
            format!("Cut: {span}. Read on with result {{\"call\":\"{call}\",\"offset\":{next}}}.")
        } else {
            format!("End: {span}.")
        };
        (&self.text[start..end], own(line))
    }
}

/// The texts that are partly read, by call, the latest last.
#[derive(Default)]
pub(crate) struct Bookmarks(Mutex<VecDeque<(String, LongText)>>);

impl Bookmarks {
    pub(super) fn take(&self, call: &str) -> Option<LongText> {
        let mut all = lock(&self.0);
        let index = all.iter().position(|(owner, _)| owner == call)?;
        all.remove(index).map(|(_, text)| text)
    }

    pub(super) fn keep(&self, call: &str, text: LongText) {
        self.take(call);
        if text.chars == text.total {
            return;
        }
        let (mut all, room) = (lock(&self.0), limits::RESULT_BYTES.saturating_sub(text.text.len()));
        while all.len() >= MOST_BOOKMARKS || all.iter().map(|(_, kept)| kept.text.len()).sum::<usize>() > room
        {
            all.pop_front();
        }
        all.push_back((call.to_owned(), text));
    }
}
