//! Reading Chrome's origin-trial tokens. Their signatures are not checked.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use url::Url;

use crate::evidence::{PageEvidence, Place};

/// A version, a signature and a length come before the JSON.
const PAYLOAD: usize = 1 + 64 + 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    pub origin: String,
    feature: String,
    pub expiry: u64,
    #[serde(default)]
    is_subdomain: bool,
    /// It is for the origin of a script, on whichever page has that script.
    #[serde(default)]
    is_third_party: bool,
    #[serde(skip)]
    pub place: Place,
}

impl Token {
    fn read(text: &str, place: Place) -> Option<Self> {
        let bytes = STANDARD.decode(text.trim().trim_matches('"')).ok()?;
        let token: Self = serde_json::from_slice(bytes.get(PAYLOAD..)?).ok()?;
        (token.feature == "WebMCP").then_some(Self { place, ..token })
    }

    pub fn covers(&self, page: &Url) -> bool {
        let Ok(own) = Url::parse(&self.origin) else { return false };
        let is_below = self.is_subdomain
            && (page.scheme(), page.port()) == (own.scheme(), own.port())
            && page.domain().zip(own.domain()).is_some_and(|(page, own)| page.ends_with(&format!(".{own}")));
        self.is_third_party || is_below || page.origin() == own.origin()
    }
}

/// The top document's tokens for WebMCP.
pub fn tokens(page: &PageEvidence) -> Vec<Token> {
    let Some(top) = page.frames.first() else { return Vec::new() };
    let in_markup = top.seen.trial_tokens.iter().map(|meta| (&*meta.text, meta.locator.place.clone()));
    let in_header = top.audit.headers.origin_trial.iter().flat_map(|header| header.split(','));
    in_markup
        .chain(in_header.map(|text| (text, Place::default())))
        .filter_map(|(text, place)| Token::read(text, place))
        .collect()
}
