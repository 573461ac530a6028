//! Every page by its path, in shards. A table gives each shard's first and last path, and its pages by language.
//!
//! Paths are ordered and found by their canonical form, since a file's name may spell an accent otherwise than a URL.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::language::{Linguist, Linked};
use crate::wire::{Reader, Writer};
use crate::{File, Files, Stop};

const TABLE: &str = "list.bin";
const SHARD_PAGES: usize = 256;
const MOST_SHARDS: usize = 1 << 16;

/// A page as the directory has it.
#[derive(Debug, Clone, Copy)]
pub struct Listed<'a> {
    /// Its path from the site's root, not percent-encoded.
    pub path: &'a str,
    /// Its title.
    pub title: &'a str,
    /// Its primary language tag.
    pub language: &'a str,
    /// Its id in the [store](super::store).
    pub id: usize,
}

fn shard_name(shard: usize) -> String {
    format!("list-{shard}.bin")
}

/// The directory's files.
pub fn write(pages: Vec<Listed<'_>>) -> Vec<File> {
    let mut pages: Vec<_> = pages.into_iter().map(|page| (Linked.canonical(page.path), page)).collect();
    pages.sort_by(|(a, first), (b, second)| (a, first.path).cmp(&(b, second.path)));
    let (mut table, mut files) = (Writer::default(), Vec::new());
    for (number, pages) in pages.chunks(SHARD_PAGES).enumerate() {
        let (mut shard, mut counts) = (Writer::default(), BTreeMap::new());
        for (key, page) in pages {
            let other_spelling = if key == page.path { "" } else { page.path };
            shard.bytes(key).bytes(other_spelling).bytes(page.title).bytes(page.language).number(page.id);
            *counts.entry(page.language).or_insert(0) += 1;
        }
        let mut languages = Writer::default();
        counts.into_iter().for_each(|(language, count)| _ = languages.bytes(language).number(count));
        table.bytes(&pages[0].0).bytes(&pages[pages.len() - 1].0).bytes(languages.0);
        files.push((shard_name(number), shard.0));
    }
    files.push((TABLE.to_owned(), table.0));
    files
}

struct Shard<'a> {
    first: &'a str,
    last: &'a str,
    /// Each language, with its number of pages.
    counts: &'a [u8],
}

impl Shard<'_> {
    fn spans(&self, key: &str) -> bool {
        (self.first..=self.last).contains(&key)
    }

    fn count(&self, is_language: impl Fn(&str) -> bool) -> Result<usize, Stop> {
        let counts =
            Reader(self.counts).all(SHARD_PAGES, |counts| Ok((counts.label()?, counts.number()?)))?;
        let own = counts.into_iter().filter(|(tag, _)| is_language(tag));
        Ok(own.fold(0, |sum, (_, count)| count.saturating_add(sum)))
    }
}

pub(crate) struct Directory<'a> {
    folder: &'a str,
    files: &'a Files,
    shards: Vec<Shard<'a>>,
}

impl<'a> Directory<'a> {
    pub fn open(folder: &'a str, files: &'a Files) -> Result<Self, Stop> {
        let shards = Reader(files.get(&format!("{folder}/{TABLE}"))?).all(MOST_SHARDS, |table| {
            Ok(Shard { first: table.label()?, last: table.label()?, counts: table.bytes()? })
        })?;
        Ok(Self { folder, files, shards })
    }

    fn file(&self, shard: usize) -> String {
        format!("{}/{}", self.folder, shard_name(shard))
    }

    /// Each with the canonical form of its path.
    fn pages(&self, shard: usize) -> Result<Vec<(&'a str, Listed<'a>)>, Stop> {
        Reader(self.files.get(&self.file(shard))?).all(SHARD_PAGES, |page| {
            let (key, other_spelling) = (page.label()?, page.label()?);
            let path = if other_spelling.is_empty() { key } else { other_spelling };
            Ok((key, Listed { path, title: page.label()?, language: page.label()?, id: page.number()? }))
        })
    }

    /// The id of the page at `path`, or else of one whose path looks the same.
    pub fn find(&self, path: &str, linguist: &dyn Linguist) -> Result<Option<usize>, Stop> {
        let (wanted, mut alike) = (linguist.canonical(path), None);
        for (number, _) in self.shards.iter().enumerate().filter(|(_, shard)| shard.spans(&wanted)) {
            for (_, page) in self.pages(number)?.into_iter().filter(|(key, _)| *key == wanted) {
                if page.path == path {
                    return Ok(Some(page.id));
                }
                alike.get_or_insert(page.id);
            }
        }
        Ok(alike)
    }

    /// How many pages match, and those of them at the places `wanted`. The prefix is in canonical form.
    pub fn select(
        &self,
        prefix: &str,
        language: Option<&str>,
        wanted: Range<usize>,
    ) -> Result<(usize, Vec<Listed<'a>>), Stop> {
        let is_language = |tag: &str| language.is_none_or(|language| language == tag);
        let matching = |shard| {
            let mut pages = self.pages(shard)?;
            pages.retain(|(key, page)| key.starts_with(prefix) && is_language(page.language));
            Ok::<_, Stop>(pages)
        };
        let (mut total, mut shown) = (0_usize, Vec::new());
        for (number, shard) in self.shards.iter().enumerate() {
            let count = if shard.first.starts_with(prefix) && shard.last.starts_with(prefix) {
                shard.count(is_language)?
            } else if shard.first.starts_with(prefix) || shard.spans(prefix) {
                matching(number)?.len()
            } else {
                0
            };
            let end = total.saturating_add(count);
            let places = total.max(wanted.start)..end.min(wanted.end);
            if !places.is_empty() {
                shown.push((number, places.start - total..places.end - total));
            }
            total = end;
        }
        self.files.require(shown.iter().map(|(number, _)| self.file(*number)))?;
        let mut pages = Vec::new();
        for (number, places) in shown {
            pages.extend(matching(number)?.get(places).ok_or(Stop::Damaged)?.iter().map(|(_, page)| *page));
        }
        Ok((total, pages))
    }
}
