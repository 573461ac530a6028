//! Finding a query in a page's text.

use super::query::Clause;
use crate::words::{Analyzer, Word, parts, words};

const EXCERPT_BYTES: usize = 220;
const LEAD_BYTES: usize = 50;
/// Matches within this span count as one place.
const NEAR_BYTES: usize = 140;

/// Where a clause occurs, and a bit for its place among the clauses.
type Occurrence = (usize, u32);

fn occurrences(word: Word<'_>, clauses: &[Clause], analyzer: Analyzer<'_>, found: &mut Vec<Occurrence>) {
    let numbered = || clauses.iter().enumerate().map(|(place, clause)| (1 << place, clause));
    if word.is_unspaced() {
        for (bit, clause) in numbered() {
            let places = clause.terms.iter().flat_map(|term| word.text.match_indices(&**term));
            found.extend(places.map(|(at, _)| (word.at + at, bit)));
        }
        return;
    }
    // Stemming is the costly step, and leaves the first letter alone.
    let may_match = |word: &&str| {
        let first = word.bytes().next().map(|byte| byte.to_ascii_lowercase());
        !word.is_ascii()
            || clauses.iter().flat_map(|clause| &clause.terms).any(|term| term.bytes().next() == first)
    };
    for stem in parts(word.text)
        .into_iter()
        .chain([word.text])
        .filter(may_match)
        .flat_map(|word| analyzer.stems(word))
    {
        let holds = |clause: &Clause| {
            clause.terms.contains(&stem)
                || clause.prefix.as_ref().is_some_and(|prefix| prefix.len() > 3 && stem.starts_with(prefix))
        };
        found.extend(numbered().filter(|(_, clause)| holds(clause)).map(|(bit, _)| (word.at, bit)));
    }
}

/// The place in `text` where the most clauses stand together, and the share of them that do.
pub fn best_place(text: &str, clauses: &[Clause], analyzer: Analyzer<'_>) -> (usize, f32) {
    let mut found = Vec::new();
    words(text).for_each(|word| occurrences(word, clauses, analyzer, &mut found));
    found.sort_unstable();
    let mut best = (0, 0);
    for (place, (at, _)) in found.iter().enumerate() {
        let near = found[place..].iter().take_while(|(other, _)| other - at < NEAR_BYTES);
        let count = near.fold(0, |seen, (_, bit)| seen | bit).count_ones();
        if count > best.1 {
            best = (*at, count);
        }
    }
    (best.0, best.1 as f32 / clauses.len() as f32)
}

/// The words around `at`, on one line.
pub fn around(text: &str, at: usize) -> String {
    let line = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let mut start = text.ceil_char_boundary(at.saturating_sub(LEAD_BYTES).max(line));
    if start > line {
        start += text[start..at].find(' ').unwrap_or(0);
    }
    let mut end = text.floor_char_boundary(start + EXCERPT_BYTES);
    if end < text.len() && at < end {
        end = text[at..end]
            .rfind([' ', '\n'])
            .filter(|space| *space > LEAD_BYTES)
            .map_or(end, |space| at + space);
    }
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    let words = text[start..end].split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{}{words}{}", ellipsis(start > line), ellipsis(!text[end..].trim().is_empty()))
}
