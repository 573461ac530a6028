//! Reading names and descriptions. The word lists are English, so other languages match nothing.

pub mod hidden;
pub mod instructions;
pub mod phrase;
pub mod verbs;
pub mod words;

use toolpage_core::text::{clip, quote};

const LONGEST_QUOTE: usize = 80;
const MOST_LISTED: usize = 6;

/// A page's text, short and in quotes.
pub fn quoted(text: &str) -> String {
    quote(&clip(text, LONGEST_QUOTE))
}

/// The first few of `names` in quotes, as a sentence lists them.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let mut shown: Vec<_> = names.iter().take(MOST_LISTED).map(|name| quoted(name.as_ref())).collect();
    shown.extend((names.len() > MOST_LISTED).then(|| format!("{} more", names.len() - MOST_LISTED)));
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}
