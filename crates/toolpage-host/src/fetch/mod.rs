//! Fetching a site's files with no browser, from the web or from a local folder.

mod answer;
mod error;
mod leads;
mod local;
mod web;

use std::sync::Arc;

use toolpage_core::Policy;
use toolpage_core::address::{AddressError, origin_of};
use url::Url;

pub(crate) use answer::{Fetched, Hop, Wanted};
pub(crate) use error::shown;
pub use error::{FetchError, FetchFailure};
pub(crate) use leads::{Lead, Names};
use local::LocalSite;
pub(crate) use web::Web;

use crate::Target;

const MOST_REDIRECTS: usize = 10;

/// Fetches from as far as it may reach, and no further.
#[derive(Clone)]
pub(crate) enum Fetcher {
    /// Whatever the policy allows, or only `origin`.
    Web {
        web: Arc<Web>,
        policy: Arc<Policy>,
        origin: Option<String>,
    },
    Local(Arc<LocalSite>),
}

impl Fetcher {
    /// A fetcher for what a person or an agent named, and the address to start from.
    pub fn for_target(target: &Target, web: &Arc<Web>, policy: &Policy) -> (Self, Url) {
        match target {
            Target::Url(url) => {
                (Self::Web { web: web.clone(), policy: Arc::new(policy.clone()), origin: None }, url.clone())
            }
            Target::Local { root, file, .. } => {
                (Self::Local(Arc::new(LocalSite::around(root))), local::url_of(root, file))
            }
        }
    }

    /// The same, kept to the origin of `url`.
    pub fn kept_to(mut self, url: &Url) -> Self {
        if let Self::Web { origin, .. } = &mut self {
            *origin = Some(origin_of(url));
        }
        self
    }

    /// The highest folder that it can reach from `url`.
    fn top(&self, url: &Url) -> Url {
        match self {
            Self::Web { .. } => url.join("/").unwrap_or_else(|_| url.clone()),
            Self::Local(site) => site.top(),
        }
    }

    /// The path that visitors see for the site whose root is at `url`.
    pub fn served_path(&self, url: &Url) -> String {
        match self {
            Self::Web { .. } => url.path().to_owned(),
            Self::Local(site) => site.base.clone(),
        }
    }

    /// Where `href` leads from the file at `url`.
    pub fn resolve(&self, url: &Url, href: &str) -> Option<Url> {
        let mut resolved = match self {
            Self::Local(site) if let Some(within) = site.within(href) => site.top().join(within).ok()?,
            _ => url.join(href).ok()?,
        };
        resolved.set_fragment(None);
        Some(resolved)
    }

    fn check(&self, url: &Url) -> Result<(), FetchFailure> {
        match self {
            Self::Web { origin: Some(origin), .. } if origin_of(url) != *origin => {
                Err(FetchFailure::Elsewhere(origin.clone()))
            }
            Self::Web { .. } if !matches!(url.scheme(), "http" | "https") => {
                Err(FetchFailure::Refused(AddressError::NotWeb(url.to_string())))
            }
            Self::Web { policy, .. } => policy.check_url(url).map_err(FetchFailure::Refused),
            Self::Local(_) if url.scheme() != "file" => Err(FetchFailure::Elsewhere("the folder".to_owned())),
            Self::Local(_) => Ok(()),
        }
    }

    /// Makes one request. Only [`Fetcher::follow`] checks where it goes.
    pub async fn request(&self, url: &Url, wanted: Wanted<'_>) -> Result<Hop<Fetched>, FetchFailure> {
        match self {
            Self::Web { web, .. } => web.request(url, wanted).await,
            Self::Local(site) => Ok(Hop::Arrived(site.read(url, wanted.limit).await)),
        }
    }

    /// Follows redirects, checking each address before `request` gets it. Also gives the last address.
    pub async fn follow<T, F: Future<Output = Result<Hop<T>, FetchFailure>>>(
        &self,
        url: &Url,
        request: impl Fn(Url) -> F,
    ) -> Result<(Url, T), FetchError> {
        let mut url = url.clone();
        for _ in 0..=MOST_REDIRECTS {
            url.set_fragment(None);
            self.check(&url).map_err(|failure| failure.at(&url))?;
            match request(url.clone()).await.map_err(|failure| failure.at(&url))? {
                Hop::Redirect(next) => url = next,
                Hop::Arrived(answer) => return Ok((url, answer)),
            }
        }
        Err(FetchFailure::Redirects.at(&url))
    }

    pub async fn get(&self, url: &Url, wanted: Wanted<'_>) -> Result<(Url, Fetched), FetchError> {
        self.follow(url, |url| async move { self.request(&url, wanted).await }).await
    }
}
