//! Choosing among a site's languages, and the knowledge of them that is too large to send to every page.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use pagefind_stem::{Algorithm, Stemmer};

/// Unicode's tables and the stemmers. A page takes the first from the browser, and fetches one of the second.
pub trait Linguist {
    /// NFC, which is the same for all spellings that look the same.
    fn canonical(&self, text: &str) -> String;
    /// NFKC.
    fn compose(&self, text: &str) -> String;
    /// NFKD.
    fn decompose(&self, text: &str) -> String;
    /// The stem of a lower-case word, by the stemmer of this name.
    fn stem(&self, stemmer: &str, word: &str) -> String;
    /// Whether a stemmer is a file that has to be loaded first, and goes by that file's name.
    fn loads_stemmers(&self) -> bool {
        false
    }
}

/// The linguist that is linked in.
pub struct Linked;

impl Linguist for Linked {
    fn canonical(&self, text: &str) -> String {
        ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned()
    }

    fn compose(&self, text: &str) -> String {
        ComposingNormalizerBorrowed::new_nfkc().normalize(text).into_owned()
    }

    fn decompose(&self, text: &str) -> String {
        DecomposingNormalizerBorrowed::new_nfkd().normalize(text).into_owned()
    }

    fn stem(&self, stemmer: &str, word: &str) -> String {
        algorithm(stemmer).map_or(word.into(), |algorithm| Stemmer::create(algorithm).stem(word)).into_owned()
    }
}

/// The Snowball algorithm of a stemmer's name. Indexes hold its stems, so a change here is a new format.
pub const fn algorithm(stemmer: &str) -> Option<Algorithm> {
    Some(match stemmer.as_bytes() {
        b"ar" => Algorithm::Arabic,
        b"ca" => Algorithm::Catalan,
        b"da" => Algorithm::Danish,
        b"de" => Algorithm::German,
        b"el" => Algorithm::Greek,
        b"en" => Algorithm::English,
        b"eo" => Algorithm::Esperanto,
        b"es" => Algorithm::Spanish,
        b"et" => Algorithm::Estonian,
        b"eu" => Algorithm::Basque,
        b"fi" => Algorithm::Finnish,
        b"fr" => Algorithm::French,
        b"ga" => Algorithm::Irish,
        b"hi" => Algorithm::Hindi,
        b"hu" => Algorithm::Hungarian,
        b"hy" => Algorithm::Armenian,
        b"id" => Algorithm::Indonesian,
        b"it" => Algorithm::Italian,
        b"lt" => Algorithm::Lithuanian,
        b"ne" => Algorithm::Nepali,
        b"nl" => Algorithm::Dutch,
        b"no" => Algorithm::Norwegian,
        b"pl" => Algorithm::Polish,
        b"pt" => Algorithm::Portuguese,
        b"ro" => Algorithm::Romanian,
        b"ru" => Algorithm::Russian,
        b"sr" => Algorithm::Serbian,
        b"sv" => Algorithm::Swedish,
        b"ta" => Algorithm::Tamil,
        b"tr" => Algorithm::Turkish,
        b"yi" => Algorithm::Yiddish,
        _ => return None,
    })
}

/// The name of the stemmer for a primary language tag, if there is one.
pub fn stemmer_of(language: &str) -> Option<&str> {
    let stemmer = match language {
        "nb" | "nn" => "no",
        "hr" | "bs" => "sr",
        other => other,
    };
    algorithm(stemmer).map(|_| stemmer)
}

/// `es` of `es-ES`.
pub fn primary(tag: &str) -> String {
    tag.trim().split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase()
}

/// `pt-br` of `pt_BR`.
pub fn plain_tag(tag: &str) -> String {
    tag.trim().replace('_', "-").to_ascii_lowercase()
}

/// The place among `tags` of the one that best suits `wanted`: the same, or a shorter form, or the same language.
pub fn best_match<'a>(wanted: &str, tags: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let spelt = |tag: &str| plain_tag(tag) + "-";
    let (language, wanted) = (primary(wanted), spelt(wanted));
    let alike = tags.into_iter().enumerate().filter(|(_, tag)| !tag.is_empty() && primary(tag) == language);
    let distance = |tag: &str| wanted.strip_prefix(&spelt(tag)).map_or(usize::MAX, str::len);
    alike.min_by_key(|(_, tag)| distance(tag)).map(|(place, _)| place)
}
