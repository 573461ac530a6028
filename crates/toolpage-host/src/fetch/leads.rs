//! From an address to the page that a visitor would see, and from there to where its manifests may be.

use toolpage_core::address::origin_of;
use toolpage_core::claims::{Markup, WELL_KNOWN_NAMES, folders_above};
use toolpage_query::manifest::{LINKED, WELL_KNOWN};
use url::Url;

use super::{FetchError, FetchFailure, Fetcher};
use crate::FoundBy;

const MOST_STUBS: usize = 3;

/// An address to try, and what suggests it.
pub(crate) type Lead = (Url, FoundBy);

/// Which well-known names to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Names {
    /// Those that `build` writes.
    Ours,
    /// Everyone's too, in the page's own folder and in the highest.
    All,
}

impl Fetcher {
    /// Follows pages that only send their visitors on to another of the same origin.
    pub async fn past_stubs<T, F: Future<Output = Result<(Url, T), FetchError>>>(
        &self,
        url: &Url,
        get: impl Fn(Url) -> F,
        markup_of: impl Fn(&T) -> &Markup,
    ) -> Result<(Url, T), FetchError> {
        let mut url = url.clone();
        for _ in 0..=MOST_STUBS {
            let (page, answer) = get(url).await?;
            let markup = markup_of(&answer);
            let next = markup.redirect.as_ref().and_then(|href| self.resolve_in(&page, markup, href));
            match next.filter(|next| *next != page && origin_of(next) == origin_of(&page)) {
                Some(next) => url = next,
                None => return Ok((page, answer)),
            }
        }
        Err(FetchFailure::Redirects.at(&url))
    }

    /// Each address once, the likeliest first.
    pub fn leads<'a>(
        &self,
        page: &Url,
        markup: &Markup,
        in_headers: impl Iterator<Item = &'a str>,
        names: Names,
    ) -> Vec<Lead> {
        let mut leads = Vec::new();
        let mut add = |url: Option<Url>, found_by| {
            let is_new = |url: &Url| leads.iter().all(|(known, _)| known != url);
            leads.extend(url.filter(is_new).map(|url| (url, found_by)));
        };
        markup.links.iter().for_each(|href| add(self.resolve_in(page, markup, href), FoundBy::Link));
        in_headers.for_each(|href| add(self.resolve(page, href), FoundBy::Header));
        let folders = folders_above(page, &self.top(page));
        for (place, folder) in folders.iter().enumerate() {
            let has_all = names == Names::All && (place == 0 || place + 1 == folders.len());
            for name in
                [WELL_KNOWN, LINKED].into_iter().chain(WELL_KNOWN_NAMES.into_iter().filter(|_| has_all))
            {
                add(folder.join(name).ok(), FoundBy::WellKnown);
            }
        }
        leads
    }

    /// Where `href` leads from the page at `url`.
    fn resolve_in(&self, url: &Url, markup: &Markup, href: &str) -> Option<Url> {
        let base = markup.base.as_ref().and_then(|base| self.resolve(url, base));
        self.resolve(base.as_ref().unwrap_or(url), href)
    }
}
