//! From each page's terms to each term's pages, weighted by BM25 with the title and headings as fields of their own.

use toolpage_query::File;
use toolpage_query::search::index::{self, Posting};

use super::count::{Count, Counts, Vocabulary, WHOLE};

const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;
const HEADING_WORTH: f32 = 0.5;
const TITLE_WORTH: f32 = 1.6;
/// Steps of weight in a full body match. Finer ones would only compress worse.
const STEPS: f32 = 24.0;

/// A page, with the thread whose vocabulary numbers its terms.
pub struct Counted<'a> {
    pub id: usize,
    pub thread: usize,
    pub counts: &'a Counts,
}

/// Rises from zero towards one, more slowly in a field that is longer than usual.
fn saturated(count: impl Into<f32>, relative_length: f32) -> f32 {
    let count = count.into() / f32::from(WHOLE);
    count / (count + SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length))
}

/// The index of one language's pages, which are in the order of their ids.
pub fn invert(language: &str, pages: &[Counted<'_>], vocabularies: &[Option<&Vocabulary>]) -> Vec<File> {
    let numbered = vocabularies.iter().enumerate().flat_map(|(thread, vocabulary)| {
        vocabulary
            .iter()
            .flat_map(|known| known.terms.iter().enumerate())
            .map(move |(number, term)| (&**term, thread, number))
    });
    let mut all: Vec<_> = numbered.collect();
    all.sort_unstable();
    let mut ranks: Vec<_> =
        vocabularies.iter().map(|each| vec![0; each.map_or(0, |known| known.terms.len())]).collect();
    let mut terms: Vec<(&str, Vec<Posting>)> = Vec::new();
    for same in all.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|(_, thread, number)| ranks[*thread][*number] = terms.len());
        terms.push((same[0].0, Vec::new()));
    }

    let mean = |length: fn(&Counts) -> u32| {
        (pages.iter().map(|page| u64::from(length(page.counts))).sum::<u64>() as f32 / pages.len() as f32)
            .max(1.0)
    };
    let (usual_body, usual_title) = (mean(|counts| counts.body_length), mean(|counts| counts.title_length));
    for Counted { id, thread, counts } in pages {
        let (body_length, title_length) =
            (counts.body_length as f32 / usual_body, counts.title_length as f32 / usual_title);
        for Count { term, body, heading, title, part } in &counts.terms {
            let worth = saturated(*body, body_length)
                + HEADING_WORTH * saturated(*heading, body_length.max(1.0).sqrt())
                + TITLE_WORTH * saturated(*title, title_length);
            let posting = Posting { page: *id as u32, part: *part, weight: (worth * STEPS).ceil() as u8 };
            terms[ranks[*thread][*term as usize]].1.push(posting);
        }
    }
    index::write(language, pages.len(), terms.into_iter().filter(|(_, postings)| !postings.is_empty()))
}
