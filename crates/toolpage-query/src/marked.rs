//! A page's text is stored once, as Markdown in which the syntax is marked, so that it also reads as plain text.

use crate::Stop;

/// No real page has so many links that its root adds up to this.
const MOST_ROOT_BYTES: usize = 64 << 20;

/// Starts a run of syntax.
pub const OPEN: char = '\u{1}';
/// Ends it.
pub const CLOSE: char = '\u{2}';
/// Within syntax, stands for the path of the site's root.
pub const ROOT: char = '\u{3}';

/// The text without its syntax.
pub fn plain(marked: &str) -> String {
    let mut runs = marked.split(OPEN);
    let first = runs.next();
    first.into_iter().chain(runs.filter_map(|run| Some(run.split_once(CLOSE)?.1))).collect()
}

/// The first place from `from` on where the text can be cut without dividing a character or a run of syntax.
pub(crate) fn next_boundary(marked: &str, from: usize) -> usize {
    let at = marked.ceil_char_boundary(from);
    if marked[..at].rfind(OPEN) <= marked[..at].rfind(CLOSE) {
        return at;
    }
    marked[at..].find(CLOSE).map_or(marked.len(), |close| at + close + 1)
}

/// The Markdown, for a site whose root is at `root`.
pub(crate) fn markdown(marked: &str, root: &str) -> Result<String, Stop> {
    if marked.matches(ROOT).count().saturating_mul(root.len()) > MOST_ROOT_BYTES {
        return Err(Stop::Damaged);
    }
    Ok(marked.replace([OPEN, CLOSE], "").replace(ROOT, root))
}
