//! What a query asks for.

use crate::words::{Analyzer, fold, parts, words};

/// Later words add little, and each costs a fetch.
const MOST_CLAUSES: usize = 24;
const SHORTEST_PREFIX: usize = 3;

/// One thing that a page should hold.
#[derive(PartialEq)]
pub struct Clause {
    /// Any of these will do.
    pub terms: Vec<String>,
    /// The word as typed, if longer words that start with it count for something too.
    pub prefix: Option<String>,
    /// It is only a part of a name in the query.
    pub is_part: bool,
}

pub fn clauses(query: &str, analyzer: Analyzer<'_>) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut add = |terms: Vec<String>, prefix, is_part| {
        if !terms.is_empty()
            && clauses.len() < MOST_CLAUSES
            && clauses.iter().all(|known| known.terms != terms)
        {
            clauses.push(Clause { terms, prefix, is_part });
        }
    };
    for word in words(query) {
        if word.is_unspaced() {
            let (singles, pairs) = analyzer.grams(word.text);
            let grams = if pairs.is_empty() { singles } else { pairs };
            grams.into_iter().for_each(|gram| add(vec![gram], None, false));
            continue;
        }
        let prefix =
            Some(fold(word.text, analyzer.linguist)).filter(|typed| typed.chars().count() >= SHORTEST_PREFIX);
        add(analyzer.stems(word.text), prefix, false);
        parts(word.text).into_iter().for_each(|part| add(analyzer.stems(part), None, true));
    }
    clauses
}
