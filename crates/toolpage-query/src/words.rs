//! From text to the terms that an index holds. The indexer and the search both come through here.

use crate::language::Linguist;

/// Longer runs are hashes and encoded data.
const LONGEST_WORD: usize = 80;

/// Scripts that are written without spaces, and Hangul, whose words carry their particles.
fn is_unspaced(c: char) -> bool {
    matches!(c as u32,
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1100..=0x11ff | 0x1780..=0x17d3 | 0x3005..=0x3007
        | 0x3040..=0x30fa | 0x30fc..=0x30ff | 0x3400..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff
        | 0xff66..=0xff9f | 0x20000..=0x323af)
}

/// Accents and vowel points, which searchers leave out, and characters that only steer layout.
fn is_optional(c: char) -> bool {
    matches!(c as u32,
        0xad | 0x300..=0x36f | 0x591..=0x5bd | 0x5bf..=0x5c7 | 0x640 | 0x64b..=0x65f | 0x670 | 0x200c | 0x200d)
}

fn is_in_word(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    // Viramas are not letters to Unicode, yet stand inside words.
    let is_indic = matches!(c as u32, 0x900..=0x963 | 0x966..=0xdff);
    !is_unspaced(c) && (c.is_alphanumeric() || is_optional(c) || is_indic)
}

/// A word, or a run of text that has no spaces.
#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    /// Where it starts.
    pub at: usize,
    /// As it is written.
    pub text: &'a str,
}

impl Word<'_> {
    /// Whether it is a run of a script that has no spaces.
    pub fn is_unspaced(&self) -> bool {
        self.text.starts_with(is_unspaced)
    }
}

/// The length of the word at the start of `text`. `1.2.3`, `C++` and `C#` are words.
fn word_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += text[end..].find(|c| !is_in_word(c)).unwrap_or(text.len() - end);
        match text.as_bytes().split_at(end) {
            ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..]) => end += 1,
            ([b'A'..=b'Z' | b'a'..=b'z'], [b'+', b'+', ..]) => return end + 2,
            ([b'A'..=b'Z' | b'a'..=b'z'], [b'#', ..]) => return end + 1,
            _ => return end,
        }
    }
}

/// The words of `text`.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = done + text[done..].find(|c| is_in_word(c) || is_unspaced(c))?;
        let rest = &text[at..];
        let length = match rest.starts_with(is_unspaced) {
            true => rest.find(|c| !is_unspaced(c)).unwrap_or(rest.len()),
            false => word_length(rest),
        };
        done = at + length;
        Some(Word { at, text: &rest[..length] })
    })
}

fn is_hump(sides: (&[u8], &[u8])) -> bool {
    matches!(
        sides,
        ([.., b'a'..=b'z' | b'0'..=b'9'], [b'A'..=b'Z', ..]) | ([.., b'A'..=b'Z'], [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..])
    )
}

/// The parts of a name such as `read_to_string` or `HTTPServer`. A plain word has none.
pub fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    if word.len() > LONGEST_WORD {
        return parts;
    }
    for mut rest in word.split(['_', '.', '+', '#']).filter(|piece| !piece.is_empty()) {
        while let Some(hump) = (1..rest.len()).find(|at| is_hump(rest.as_bytes().split_at(*at))) {
            parts.push(&rest[..hump]);
            rest = &rest[hump..];
        }
        parts.push(rest);
    }
    parts.retain(|part| part.len() < word.len());
    parts
}

/// `text` without case or accents.
pub fn fold(text: &str, linguist: &dyn Linguist) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for c in linguist.decompose(text).chars().flat_map(char::to_lowercase).filter(|c| !is_optional(*c)) {
        match c {
            'ß' => folded += "ss",
            'æ' => folded += "ae",
            'œ' => folded += "oe",
            'þ' => folded += "th",
            'ø' => folded += "o",
            'đ' | 'ð' => folded += "d",
            'ł' => folded += "l",
            'ħ' => folded += "h",
            'ı' => folded += "i",
            'ς' => folded += "σ",
            '’' => folded += "'",
            other => folded.push(other),
        }
    }
    linguist.compose(&folded)
}

/// Makes the terms of one language.
#[derive(Clone, Copy)]
pub struct Analyzer<'a> {
    /// Who normalises and stems.
    pub linguist: &'a dyn Linguist,
    /// The name of the language's stemmer, if it has one.
    pub stemmer: Option<&'a str>,
}

impl Analyzer<'_> {
    /// The terms that a word stands for: one or two, or none if it is no real word.
    ///
    /// Stemmers expect accents, and searchers leave them out. So a word is stemmed both with and without them.
    pub fn stems(&self, word: &str) -> Vec<String> {
        if word.len() > LONGEST_WORD {
            return Vec::new();
        }
        let mut stems = vec![fold(word, self.linguist)];
        if let Some(stemmer) = self.stemmer {
            stems[0] = self.linguist.stem(stemmer, &stems[0]);
            if !word.is_ascii() {
                let lower: String =
                    self.linguist.compose(word).chars().flat_map(char::to_lowercase).collect();
                stems.push(self.linguist.stem(stemmer, &lower));
            }
            stems.iter_mut().for_each(|stem| *stem = fold(stem, self.linguist));
        }
        stems.dedup();
        stems.retain(|stem| !stem.is_empty());
        stems
    }

    /// The characters of an unspaced run, and each pair of neighbours.
    pub fn grams(&self, run: &str) -> (Vec<String>, Vec<String>) {
        let characters: Vec<char> = self.linguist.compose(run).chars().collect();
        (
            characters.iter().map(char::to_string).collect(),
            characters.windows(2).map(String::from_iter).collect(),
        )
    }
}
