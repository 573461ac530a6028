//! The files behind `search_site`, `read_page` and `list_pages`.

mod count;
mod invert;

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use toolpage_query::marked;
use toolpage_query::pages::directory::{self, Listed};
use toolpage_query::pages::store::{self, Packer, SLOTS};

use crate::content::Content;
use crate::definition::Pages;
use crate::output::{Folder, Packed};
use count::{Counts, Field, Vocabulary};
use invert::Counted;

/// One thread's share of the work.
pub struct Indexer<'a> {
    settings: &'a Pages,
    thread: usize,
    vocabularies: BTreeMap<String, Vocabulary>,
    /// The current batch, by language, so that no block mixes two.
    batch: BTreeMap<String, (Packer, Vec<Indexed>)>,
}

struct Indexed {
    path: String,
    title: String,
    /// Within its batch.
    id: usize,
    /// Of its title and text.
    hash: u64,
    counts: Counts,
}

/// Neighbouring pages in one language. Batches do not depend on the number of threads, so neither does the output.
pub struct Batch {
    language: String,
    thread: usize,
    blocks: Vec<Packed>,
    pages: Vec<Indexed>,
}

impl<'a> Indexer<'a> {
    pub fn new(settings: &'a Pages, thread: usize) -> Self {
        Self { settings, thread, vocabularies: BTreeMap::new(), batch: BTreeMap::new() }
    }

    /// `window_title` is the page's `<title>`.
    pub fn add(&mut self, path: String, language: &str, window_title: &str, content: Content) {
        let Content { title, text, headings } = content;
        let parts = store::parts(if self.settings.search || self.settings.read { &text } else { "" });
        let mut counts = Counts::default();
        if self.settings.search {
            let vocabulary =
                self.vocabularies.entry(language.to_owned()).or_insert_with(|| Vocabulary::new(language));
            for (number, part) in parts.iter().enumerate() {
                vocabulary.add(&marked::plain(part), Field::Body(number as u16));
            }
            vocabulary.add(&headings, Field::Heading);
            vocabulary.add(window_title, Field::Heading);
            vocabulary.add(&title, Field::Title);
            counts = vocabulary.finish_page();
        }
        let hash = foldhash::quality::FixedState::default().hash_one((&title, &text));
        let (packer, pages) = self.batch.entry(language.to_owned()).or_default();
        pages.push(Indexed { id: packer.add(&path, &title, &parts), path, title, hash, counts });
    }

    pub fn finish_batch(&mut self) -> Vec<Batch> {
        let batch = |(language, (packer, pages)): (String, (Packer, _))| {
            let blocks = packer.blocks.iter().map(|block| Packed::new(block)).collect();
            Batch { language, thread: self.thread, blocks, pages }
        };
        std::mem::take(&mut self.batch).into_iter().map(batch).collect()
    }
}

/// How many pages each language has.
pub fn languages(batches: &[Batch]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    batches.iter().for_each(|batch| *counts.entry(batch.language.clone()).or_default() += batch.pages.len());
    counts
}

/// Puts the batches together, with an index for each of `languages`.
pub fn assemble(
    mut batches: Vec<Batch>,
    indexers: &[Indexer<'_>],
    languages: &[String],
    settings: &Pages,
) -> Folder {
    let mut blocks = Vec::new();
    for batch in &mut batches {
        batch.pages.iter_mut().for_each(|page| page.id += blocks.len() * SLOTS);
        blocks.append(&mut batch.blocks);
    }
    let pages = || batches.iter().flat_map(|batch| batch.pages.iter().map(move |page| (batch, page)));
    let mut files = directory::write(
        pages()
            .map(|(batch, page)| Listed {
                path: &page.path,
                title: &page.title,
                language: &batch.language,
                id: page.id,
            })
            .collect(),
    );
    for language in languages.iter().filter(|_| settings.search) {
        let mut own: Vec<_> = pages().filter(|(batch, _)| batch.language == *language).collect();
        // A page that is published twice is found once, at its shorter address.
        own.sort_by_key(|(_, page)| (page.hash, page.path.len()));
        own.dedup_by_key(|(_, page)| page.hash);
        own.sort_by_key(|(_, page)| page.id);
        let counted: Vec<_> = own
            .iter()
            .map(|(batch, page)| Counted { id: page.id, thread: batch.thread, counts: &page.counts })
            .collect();
        let vocabularies: Vec<_> =
            indexers.iter().map(|indexer| indexer.vocabularies.get(language)).collect();
        files.extend(invert::invert(language, &counted, &vocabularies));
    }
    let mut folder = Folder::pack(&files);
    folder
        .files
        .extend(blocks.into_iter().enumerate().map(|(number, block)| (store::block_name(number), block)));
    folder
}
