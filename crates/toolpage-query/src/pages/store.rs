//! The pages' text, in blocks. Short pages share a block, and a long one is cut into parts with a block each, so
//! that an excerpt costs about the same whatever the page.

use crate::wire::{Reader, Writer};
use crate::{Files, Stop, marked};

/// A page's id is the number of its first block times this, plus its place in that block.
pub const SLOTS: usize = 16;
const SHARED_BYTES: usize = 8 << 10;
const PART_BYTES: usize = 24 << 10;
/// Beyond the parts of any page that `build` accepts.
const MOST_PARTS: usize = 8192;

/// A page, or one part of it.
pub(crate) struct Stored<'a> {
    pub path: &'a str,
    pub title: &'a str,
    /// [Marked](marked) text.
    pub text: &'a str,
    parts: usize,
}

/// The name of a block's file.
pub fn block_name(block: usize) -> String {
    format!("text-{block}.bin")
}

/// Where the first part of a long text ends: after a line, or else after a word, or else where it can.
fn part_end(text: &str) -> usize {
    let slack = &text.as_bytes()[PART_BYTES..PART_BYTES + SHARED_BYTES];
    let after = |mark: u8| slack.iter().position(|byte| *byte == mark).map(|at| at + 1);
    marked::next_boundary(text, PART_BYTES + after(b'\n').or_else(|| after(b' ')).unwrap_or(0))
}

/// Cuts [marked] text into parts that are marked text too.
pub fn parts(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while text.len() > PART_BYTES + SHARED_BYTES {
        let (part, rest) = text.split_at(part_end(text));
        parts.push(part);
        text = rest;
    }
    parts.push(text);
    parts
}

/// Fills blocks, numbered from zero.
#[derive(Default)]
pub struct Packer {
    /// The blocks so far.
    pub blocks: Vec<Vec<u8>>,
    free_slots: usize,
}

impl Packer {
    /// Adds a page in the [`parts`] given, and returns its id.
    pub fn add(&mut self, path: &str, title: &str, parts: &[&str]) -> usize {
        let mut id = None;
        for part in parts {
            let mut record = Writer::default();
            record.bytes(path).bytes(title).bytes(part).number(parts.len());
            match self.blocks.last_mut() {
                Some(block)
                    if self.free_slots > 0
                        && parts.len() == 1
                        && block.len() + record.0.len() <= SHARED_BYTES =>
                {
                    block.extend(record.0);
                }
                _ => {
                    self.blocks.push(record.0);
                    self.free_slots = SLOTS;
                }
            }
            id.get_or_insert(self.blocks.len() * SLOTS - self.free_slots);
            self.free_slots -= 1;
        }
        id.unwrap_or_default()
    }
}

pub(crate) fn file_of(folder: &str, id: usize, part: usize) -> String {
    format!("{folder}/{}", block_name(id / SLOTS + part))
}

pub(crate) fn get<'a>(folder: &str, id: usize, part: usize, files: &'a Files) -> Result<Stored<'a>, Stop> {
    let mut block = Reader(files.get(&file_of(folder, id, part))?);
    let mut next = || {
        Ok(Stored {
            path: block.label()?,
            title: block.label()?,
            text: block.text()?,
            parts: block.number()?,
        })
    };
    (0..id % SLOTS).try_for_each(|_| next().map(drop))?;
    next()
}

pub(crate) fn whole_text(folder: &str, id: usize, files: &Files) -> Result<String, Stop> {
    let parts =
        Some(get(folder, id, 0, files)?.parts).filter(|parts| *parts <= MOST_PARTS).ok_or(Stop::Damaged)?;
    files.require((0..parts).map(|part| file_of(folder, id, part)))?;
    (0..parts).map(|part| Ok(get(folder, id, part, files)?.text)).collect()
}
