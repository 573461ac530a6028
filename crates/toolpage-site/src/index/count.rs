//! Counting the terms of each page. Every thread has its own vocabulary, and stems a word only once.

use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use toolpage_query::language::{Linked, stemmer_of};
use toolpage_query::words::{Analyzer, parts, words};

/// A whole word counts for this much, and a part of a name for one.
pub const WHOLE: u8 = 2;

#[derive(Clone, Copy)]
pub enum Field {
    /// This part of the text.
    Body(u16),
    Heading,
    Title,
}

/// How often a term is in one page.
#[derive(Clone, Copy, Default)]
pub struct Count {
    pub term: u32,
    pub body: u16,
    pub heading: u8,
    pub title: u8,
    /// The part of the text that has it most.
    pub part: u16,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: Count,
    current_part: u16,
    in_current_part: u16,
    in_best_part: u16,
}

/// A page's terms, and the lengths of its fields in words.
#[derive(Default)]
pub struct Counts {
    pub terms: Vec<Count>,
    pub body_length: u32,
    pub title_length: u32,
}

#[derive(Default)]
pub struct Vocabulary {
    stemmer: Option<String>,
    pub terms: IndexSet<Box<str>, RandomState>,
    /// Each word's place in `meanings`.
    words: HashMap<Box<str>, Range<u32>>,
    meanings: Vec<(u32, u8)>,
    /// For each term, its place in `tallies` plus one, while the current page has it.
    places: Vec<u32>,
    tallies: Vec<Tally>,
    counts: Counts,
}

impl Vocabulary {
    pub fn new(language: &str) -> Self {
        Self { stemmer: stemmer_of(language).map(str::to_owned), ..Self::default() }
    }

    fn number(&mut self, term: String) -> u32 {
        let (number, _) = self.terms.insert_full(term.into());
        self.places.resize(self.terms.len(), 0);
        number as u32
    }

    fn learn(&mut self, word: &str) -> Range<u32> {
        let analyzer = Analyzer { linguist: &Linked, stemmer: self.stemmer.as_deref() };
        let weighted = [(word, WHOLE)].into_iter().chain(parts(word).into_iter().map(|part| (part, 1)));
        let stems: Vec<_> = weighted
            .flat_map(|(word, weight)| analyzer.stems(word).into_iter().map(move |stem| (stem, weight)))
            .collect();
        let start = self.meanings.len() as u32;
        for (stem, weight) in stems {
            let term = self.number(stem);
            self.meanings.push((term, weight));
        }
        self.words.insert(word.into(), start..self.meanings.len() as u32);
        start..self.meanings.len() as u32
    }

    fn tally(&mut self, term: u32, weight: u8, field: Field) {
        let place = &mut self.places[term as usize];
        if *place == 0 {
            self.tallies.push(Tally { count: Count { term, ..Count::default() }, ..Tally::default() });
            *place = self.tallies.len() as u32;
        }
        let Tally { count, current_part, in_current_part, in_best_part } =
            &mut self.tallies[*place as usize - 1];
        match field {
            Field::Title => count.title = count.title.saturating_add(weight),
            Field::Heading => count.heading = count.heading.saturating_add(weight),
            Field::Body(part) => {
                count.body = count.body.saturating_add(weight.into());
                let before = if std::mem::replace(current_part, part) == part { *in_current_part } else { 0 };
                *in_current_part = before.saturating_add(weight.into());
                if in_current_part > in_best_part {
                    (*in_best_part, count.part) = (*in_current_part, part);
                }
            }
        }
    }

    /// Adds text to the current page.
    pub fn add(&mut self, text: &str, field: Field) {
        let mut length = 0;
        for word in words(text) {
            if word.is_unspaced() {
                let (singles, pairs) = Analyzer { linguist: &Linked, stemmer: None }.grams(word.text);
                length += singles.len().div_ceil(2) as u32;
                for gram in singles.into_iter().chain(pairs) {
                    let term = self.number(gram);
                    self.tally(term, WHOLE, field);
                }
                continue;
            }
            length += 1;
            for meaning in self.words.get(word.text).cloned().unwrap_or_else(|| self.learn(word.text)) {
                let (term, weight) = self.meanings[meaning as usize];
                self.tally(term, weight, field);
            }
        }
        match field {
            Field::Body(_) => self.counts.body_length += length,
            Field::Title => self.counts.title_length += length,
            Field::Heading => {}
        }
    }

    /// Ends the current page.
    pub fn finish_page(&mut self) -> Counts {
        self.tallies.iter().for_each(|tally| self.places[tally.count.term as usize] = 0);
        self.counts.terms = self.tallies.drain(..).map(|tally| tally.count).collect();
        std::mem::take(&mut self.counts)
    }
}
