//! Characters that a model reads and a person does not see.

use toolpage_core::text::{is_invisible, is_steering};

const FLAG: char = '\u{1f3f4}';
const END_OF_FLAG: char = '\u{e007f}';

/// The ASCII character that a tag character stands for.
pub fn untagged(c: char) -> Option<char> {
    u32::from(c).checked_sub(0xe0000).and_then(char::from_u32).filter(char::is_ascii)
}

fn is_unseen(c: char) -> bool {
    (is_invisible(c) || is_steering(c) || matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0f}'))
        && !matches!(c, '\n' | '\r' | '\t' | '\u{ad}')
}

/// The characters in `text` that hide, as opposed to those that its script or its emoji need.
pub fn hidden(text: &str) -> Vec<char> {
    let chars: Vec<_> = text.chars().collect();
    // Joiners, selectors and marks of direction belong to the scripts past Latin, Greek and Cyrillic, and to emoji.
    let needs_marks = chars.iter().any(|c| {
        (*c >= '\u{590}' && !is_unseen(*c) && !('\u{2010}'..='\u{2027}').contains(c))
            || matches!(c, '©' | '®')
    });
    let runs = chars.chunk_by(|a, b| is_unseen(*b) && (is_unseen(*a) || *a == FLAG));
    let is_hiding = |run: &&[char]| match run {
        [FLAG, region @ .., END_OF_FLAG] => region.len() > 6,
        _ if run.iter().any(|c| {
            is_unseen(*c)
                && (c.is_control() || untagged(*c).is_some() || matches!(c, '\u{202d}' | '\u{202e}'))
        }) =>
        {
            true
        }
        _ => !needs_marks || run.len() > 3,
    };
    runs.filter(is_hiding).flatten().copied().filter(|c| is_unseen(*c)).collect()
}
