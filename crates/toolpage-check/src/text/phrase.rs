//! Finding phrases among words.
//!
//! A phrase is a run of steps. A step lists its words, and a `?` before them lets it be skipped.

use std::ops::Range;

use super::words::is_in;

/// How many of `words` the steps take up, if they match from the start.
fn length(steps: &[&str], words: &[String]) -> Option<usize> {
    let Some((step, later)) = steps.split_first() else { return Some(0) };
    let fits = words.first().is_some_and(|word| is_in(step.trim_start_matches('?'), word));
    let taken = fits.then(|| length(later, &words[1..])).flatten().map(|count| count + 1);
    taken.or_else(|| step.starts_with('?').then(|| length(later, words)).flatten())
}

/// Where any of `phrases` is among `words`.
pub fn matches(phrases: &[&[&str]], words: &[String]) -> impl Iterator<Item = Range<usize>> {
    (0..words.len()).flat_map(move |start| {
        phrases.iter().filter_map(move |steps| Some(start..start + length(steps, &words[start..])?))
    })
}
