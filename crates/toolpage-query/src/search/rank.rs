//! Which pages answer a query, and in what order, from the index alone.

use super::index::{Index, Posting};
use super::query::Clause;
use crate::Stop;

/// What a longer word that starts with the one asked for is worth, as a score and as a match.
const PREFIX_SCORE: f32 = 0.45;
const PREFIX_COVERAGE: f32 = 0.7;
const PART_RARITY: f32 = 0.3;
/// A page is a result if it holds this much of what the best one does. Common words count for little.
const LEAST_COVERAGE: f32 = 0.6;

pub struct Hit {
    pub page: usize,
    /// The part that best shows the rarest of its matches.
    pub part: usize,
    pub score: f32,
    coverage: f32,
}

struct Match {
    posting: Posting,
    score: f32,
    coverage: f32,
}

/// A straight-line logarithm. The standard one may round differently in WebAssembly, and so change the order.
fn log2(x: f32) -> f32 {
    (x.to_bits() as f32 / (1 << 23) as f32) - 127.0
}

/// The best match of each page for one clause.
fn matches(clause: &Clause, index: &Index<'_>) -> Result<Vec<Match>, Stop> {
    let best_of_each = |postings: &mut Vec<Posting>| {
        postings.sort_by_key(|posting| (posting.page, !posting.weight));
        postings.dedup_by_key(|posting| posting.page);
    };
    let (mut exact, mut longer) = (Vec::new(), Vec::new());
    for term in &clause.terms {
        exact.extend(index.postings(term, false)?);
    }
    // Three letters start too many other words to count beside a true match.
    if let Some(prefix) = clause.prefix.as_ref().filter(|prefix| prefix.len() > 3 || exact.is_empty()) {
        longer = index.postings(prefix, true)?;
    }
    best_of_each(&mut exact);
    best_of_each(&mut longer);
    longer.retain(|posting| exact.binary_search_by_key(&posting.page, |known| known.page).is_err());

    let holding = if exact.is_empty() { longer.len() } else { exact.len() } as f32;
    let rarity = log2(1.0 + ((index.pages as f32 - holding).max(0.0) + 0.5) / (holding + 0.5));
    let rarity = rarity * if clause.is_part { PART_RARITY } else { 1.0 };
    let worth = |score: f32, coverage: f32| {
        move |posting: Posting| Match {
            posting,
            score: score * rarity * f32::from(posting.weight),
            coverage: coverage * rarity,
        }
    };
    Ok(exact
        .into_iter()
        .map(worth(1.0, 1.0))
        .chain(longer.into_iter().map(worth(PREFIX_SCORE, PREFIX_COVERAGE)))
        .collect())
}

/// Every result, best first.
pub fn rank(clauses: &[Clause], index: &Index<'_>) -> Result<Vec<Hit>, Stop> {
    let mut all = Vec::new();
    for clause in clauses {
        all.extend(matches(clause, index)?);
    }
    all.sort_by_key(|each| (each.posting.page, !each.coverage.to_bits()));
    let sum = |page: &[Match]| Hit {
        page: page[0].posting.page as usize,
        part: page[0].posting.part.into(),
        score: page.iter().map(|each| each.score).sum(),
        coverage: page.iter().map(|each| each.coverage).sum(),
    };
    let mut hits: Vec<_> = all.chunk_by(|a, b| a.posting.page == b.posting.page).map(sum).collect();
    let best = hits.iter().fold(f32::MIN_POSITIVE, |best, hit| hit.coverage.max(best));
    hits.retain(|hit| hit.coverage >= best * LEAST_COVERAGE);
    hits.iter_mut().for_each(|hit| hit.score *= (hit.coverage / best) * (hit.coverage / best));
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(hits)
}
