//! A site that `toolpage build` wrote, used from its files alone. None of its code runs.

mod data;
mod deploy;
mod error;
mod locate;

use std::sync::Mutex;

use reqwest::header::{ETAG, HeaderValue};
use toolpage_core::limits;
use url::Url;

pub(crate) use data::DataError;
pub(crate) use deploy::Deploy;
pub use error::ManifestError;
pub(crate) use locate::locate;

use crate::fetch::{Fetched, Fetcher, Wanted};
use crate::lock;

/// What stays the same from one deploy to the next.
pub(crate) struct Site {
    /// Kept to the manifest's origin.
    fetcher: Fetcher,
    /// Where the manifest is asked for, which may redirect.
    pub manifest: Url,
    /// The page that it was opened at, or else the manifest.
    pub page: Url,
    /// That page's `lang`, or empty.
    language: String,
    shows_debugging_tools: bool,
}

/// A manifest as it came.
pub(crate) struct Served {
    pub url: Url,
    pub text: Vec<u8>,
    /// `Last-Modified` is not used: it cannot tell two deploys within a second apart.
    etag: Mutex<Option<HeaderValue>>,
}

impl Served {
    pub fn new(url: Url, mut fetched: Fetched) -> Result<Self, ManifestError> {
        if fetched.is_missing() {
            return Err(ManifestError::Missing(url.into()));
        }
        let etag = Mutex::new(fetched.headers.remove(ETAG));
        Ok(Self { text: fetched.whole(limits::MANIFEST_BYTES).map_err(|why| why.at(&url))?, etag, url })
    }
}

impl Site {
    /// What the site serves now, unless that is `known`. The server's word for that counts only if `trusts_etag`.
    pub async fn newer_than(
        &self,
        known: &Deploy,
        trusts_etag: bool,
    ) -> Result<Option<Deploy>, ManifestError> {
        let known = &known.served;
        let etag = lock(&known.etag).clone().filter(|_| trusts_etag);
        let (limit, etag) = (limits::MANIFEST_BYTES, etag.as_ref());
        // An ETag is one file's, and a redirect may now lead to another.
        let request = |url: Url| async move {
            self.fetcher.request(&url, Wanted { limit, etag: etag.filter(|_| url == known.url) }).await
        };
        let (url, fetched) = self.fetcher.follow(&self.manifest, request).await?;
        if fetched.status == 304 {
            return Ok(None);
        }
        let served = Served::new(url, fetched)?;
        if served.url == known.url && served.text == known.text {
            *lock(&known.etag) = lock(&served.etag).take();
            return Ok(None);
        }
        Deploy::read(served, self.shows_debugging_tools).map(Some)
    }
}
