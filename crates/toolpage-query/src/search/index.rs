//! One language's terms in order, in shards, each term with the pages that hold it.
//!
//! A posting carries its finished weight, so a search needs nothing else about a page until it shows it.

use std::cell::Cell;

use crate::wire::{Reader, Writer};
use crate::{File, Files, Stop};

const SHARD_BYTES: usize = 12 << 10;
const MOST_SHARDS: usize = 1 << 18;
/// What one search may read.
const MOST_POSTINGS: usize = 4_000_000;

/// A term's occurrence in a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Posting {
    /// The page's id in the [store](crate::pages::store).
    pub page: u32,
    /// The part of the page that best shows the term.
    pub part: u16,
    /// How much the page is about the term.
    pub weight: u8,
}

fn table_name(language: &str) -> String {
    format!("{language}-terms.bin")
}

fn shard_name(language: &str, shard: usize) -> String {
    format!("{language}-terms-{shard}.bin")
}

/// The files of an index over so many `pages`. The terms have to be in order, and their postings in that of the pages.
pub fn write<'a>(
    language: &str,
    pages: usize,
    terms: impl Iterator<Item = (&'a str, Vec<Posting>)>,
) -> Vec<File> {
    let (mut table, mut shards, mut previous) = (Writer::default(), Vec::<Writer>::new(), "");
    table.number(pages);
    for (term, postings) in terms {
        // Like stands with like, which compresses better.
        let (mut gaps, mut marks, mut last) = (Writer::default(), Writer::default(), 0);
        for posting in &postings {
            gaps.number((posting.page - std::mem::replace(&mut last, posting.page)) as usize);
            marks.number(usize::from(posting.part) << 8 | usize::from(posting.weight));
        }
        let shared = term.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).count();
        let size = gaps.0.len() + marks.0.len();
        let shared = match shards.last() {
            Some(shard) if shard.0.len() + size <= SHARD_BYTES => shared,
            _ => {
                table.bytes(&term.as_bytes()[..term.len().min(shared + 1)]);
                shards.push(Writer::default());
                0
            }
        };
        if let Some(shard) = shards.last_mut() {
            shard.number(shared).bytes(&term.as_bytes()[shared..]).bytes(gaps.0).bytes(marks.0);
        }
        previous = term;
    }
    let shards =
        shards.into_iter().enumerate().map(|(number, shard)| (shard_name(language, number), shard.0));
    shards.chain([(table_name(language), table.0)]).collect()
}

pub(super) struct Index<'a> {
    folder: &'a str,
    language: &'a str,
    files: &'a Files,
    pub pages: usize,
    /// For each shard, a key that is after every earlier term and not after its own first.
    keys: Vec<&'a [u8]>,
    postings_read: Cell<usize>,
}

impl<'a> Index<'a> {
    pub fn table_file(folder: &str, language: &str) -> String {
        format!("{folder}/{}", table_name(language))
    }

    pub fn open(folder: &'a str, language: &'a str, files: &'a Files) -> Result<Self, Stop> {
        let mut table = Reader(files.get(&Self::table_file(folder, language))?);
        let (pages, keys) = (table.number()?, table.all(MOST_SHARDS, Reader::bytes)?);
        Ok(Self { folder, language, files, pages, keys, postings_read: Cell::new(0) })
    }

    /// The shard where `term` would be and, for a prefix, the next one if its terms start the same.
    pub fn files_of(&self, term: &str, is_prefix: bool) -> Vec<String> {
        let next = self.keys.partition_point(|key| *key <= term.as_bytes());
        let goes_on = is_prefix && self.keys.get(next).is_some_and(|key| key.starts_with(term.as_bytes()));
        let shards = next.checked_sub(1).into_iter().chain(goes_on.then_some(next));
        shards.map(|shard| format!("{}/{}", self.folder, shard_name(self.language, shard))).collect()
    }

    /// The postings of `term` or, for a prefix, of the longer terms that start with it.
    pub fn postings(&self, term: &str, is_prefix: bool) -> Result<Vec<Posting>, Stop> {
        let mut found = Vec::new();
        for file in self.files_of(term, is_prefix) {
            let (mut shard, mut current) = (Reader(self.files.get(&file)?), Vec::new());
            while !shard.0.is_empty() {
                current.truncate(shard.number()?);
                current.extend(shard.bytes()?);
                let (mut gaps, mut marks) = (Reader(shard.bytes()?), Reader(shard.bytes()?));
                let is_wanted =
                    current.starts_with(term.as_bytes()) && (current.len() > term.len()) == is_prefix;
                let mut page = 0_u32;
                while is_wanted && !gaps.0.is_empty() {
                    if self.postings_read.replace(self.postings_read.get() + 1) == MOST_POSTINGS {
                        let advice = "the query's words are too common. Give fewer, or rarer ones.";
                        return Err(Stop::Input(advice.to_owned()));
                    }
                    page = page.checked_add(gaps.number()? as u32).ok_or(Stop::Damaged)?;
                    let mark = marks.number()?;
                    found.push(Posting { page, part: (mark >> 8) as u16, weight: mark as u8 });
                }
            }
        }
        Ok(found)
    }
}
