//! Every page by its path, in shards. A table gives each shard's first and last path, and its pages by language.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::wire::{Reader, Writer};
use crate::{File, Files, Stop};

const TABLE: &str = "list.bin";
const SHARD_PAGES: usize = 256;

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
pub fn write(mut pages: Vec<Listed<'_>>) -> Vec<File> {
    pages.sort_by_key(|page| page.path);
    let (mut table, mut files) = (Writer::default(), Vec::new());
    for (number, pages) in pages.chunks(SHARD_PAGES).enumerate() {
        let (mut shard, mut counts) = (Writer::default(), BTreeMap::new());
        for page in pages {
            shard.bytes(page.path).bytes(page.title).bytes(page.language).number(page.id);
            *counts.entry(page.language).or_insert(0) += 1;
        }
        let mut languages = Writer::default();
        counts.into_iter().for_each(|(language, count)| _ = languages.bytes(language).number(count));
        table.bytes(pages[0].path).bytes(pages[pages.len() - 1].path).bytes(languages.0);
        files.push((shard_name(number), shard.0));
    }
    files.push((TABLE.to_owned(), table.0));
    files
}

struct Shard<'a> {
    first: &'a str,
    last: &'a str,
    counts: Vec<(&'a str, usize)>,
}

pub(crate) struct Directory<'a> {
    folder: &'a str,
    files: &'a Files,
    shards: Vec<Shard<'a>>,
}

impl<'a> Directory<'a> {
    pub fn open(folder: &'a str, files: &'a Files) -> Result<Self, Stop> {
        let shards = Reader(files.get(&format!("{folder}/{TABLE}"))?).all(|table| {
            let (first, last) = (table.text()?, table.text()?);
            let counts = Reader(table.bytes()?).all(|counts| Ok((counts.text()?, counts.number()?)))?;
            Ok(Shard { first, last, counts })
        })?;
        Ok(Self { folder, files, shards })
    }

    fn file(&self, shard: usize) -> String {
        format!("{}/{}", self.folder, shard_name(shard))
    }

    fn pages(&self, shard: usize) -> Result<Vec<Listed<'a>>, Stop> {
        Reader(self.files.get(&self.file(shard))?).all(|page| {
            Ok(Listed { path: page.text()?, title: page.text()?, language: page.text()?, id: page.number()? })
        })
    }

    pub fn find(&self, path: &str) -> Result<Option<usize>, Stop> {
        let Some(shard) = self.shards.iter().position(|shard| (shard.first..=shard.last).contains(&path))
        else {
            return Ok(None);
        };
        Ok(self.pages(shard)?.iter().find(|page| page.path == path).map(|page| page.id))
    }

    /// How many pages match, and those of them at the places `wanted`.
    pub fn select(
        &self,
        prefix: &str,
        language: Option<&str>,
        wanted: Range<usize>,
    ) -> Result<(usize, Vec<Listed<'a>>), Stop> {
        let is_language = |tag: &str| language.is_none_or(|language| language == tag);
        let matching = |shard| {
            let mut pages = self.pages(shard)?;
            pages.retain(|page| page.path.starts_with(prefix) && is_language(page.language));
            Ok::<_, Stop>(pages)
        };
        let (mut total, mut shown) = (0_usize, Vec::new());
        for (number, Shard { first, last, counts }) in self.shards.iter().enumerate() {
            let count = if first.starts_with(prefix) && last.starts_with(prefix) {
                counts
                    .iter()
                    .filter(|(tag, _)| is_language(tag))
                    .fold(0, |sum, (_, count)| count.saturating_add(sum))
            } else if first.starts_with(prefix) || (*first..=*last).contains(&prefix) {
                matching(number)?.len()
            } else {
                0
            };
            let end = total.saturating_add(count);
            if total.max(wanted.start) < end.min(wanted.end) {
                shown.push((number, total));
            }
            total = end;
        }
        self.files.require(shown.iter().map(|(number, _)| self.file(*number)))?;
        let mut pages = Vec::new();
        for (number, before) in shown {
            let placed = matching(number)?.into_iter().enumerate();
            pages.extend(
                placed.filter(|(at, _)| wanted.contains(&before.saturating_add(*at))).map(|(_, page)| page),
            );
        }
        Ok((total, pages))
    }
}
