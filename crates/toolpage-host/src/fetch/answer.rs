//! One request, and how it was answered.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue, LINK};
use toolpage_core::claims::{header_links, is_html};
use url::Url;

use super::FetchFailure;

const MOST_LINKS: usize = 16;

/// What one request asks for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// Where the body is cut.
    pub limit: usize,
    /// The version that the asker has already.
    pub etag: Option<&'a HeaderValue>,
}

/// How one request was answered.
#[derive(Clone)]
pub(crate) enum Hop<T> {
    Redirect(Url),
    Arrived(T),
}

#[derive(Default)]
pub(crate) struct Fetched {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub is_cut: bool,
}

impl Wanted<'_> {
    pub fn up_to(limit: usize) -> Self {
        Self { limit, etag: None }
    }
}

impl Fetched {
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether it begins as a manifest does, and so is no page.
    pub fn is_json(&self) -> bool {
        self.body.trim_ascii_start().starts_with(b"{")
    }

    /// Of a file that is not a page. For what they lack, object stores answer 403 and app hosts send a page.
    pub fn is_missing(&self) -> bool {
        matches!(self.status, 403 | 404 | 410) || (self.is_ok() && is_html(&self.body))
    }

    /// The body, if it is the file itself and all of it.
    pub fn whole(self, limit: usize) -> Result<Vec<u8>, FetchFailure> {
        match self {
            _ if !self.is_ok() => Err(FetchFailure::Status(self.status)),
            Self { is_cut: true, .. } => Err(FetchFailure::TooLarge(limit)),
            Self { body, .. } => Ok(body),
        }
    }

    pub fn header(&self, name: &HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Where its `Link` headers say that a manifest is.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        self.headers
            .get_all(LINK)
            .iter()
            .filter_map(|value| value.to_str().ok())
            .flat_map(header_links)
            .take(MOST_LINKS)
    }
}
