//! Fetching each address once, and keeping only what it means.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use reqwest::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_TYPE};
use tokio::sync::OnceCell;
use toolpage_core::claims::{Claims, Markup, RunsIn, Unreadable, is_html};
use toolpage_core::limits;
use toolpage_core::text::clip;
use url::Url;

use super::manners::Manners;
use crate::fetch::{FetchError, FetchFailure, Fetched, Fetcher, Hop, Wanted};
use crate::site::{Deploy, Served};
use crate::{ManifestError, lock};

const LONGEST_HEADER: usize = 200;

type Answer = Result<Hop<Arc<Seen>>, FetchFailure>;

/// One run of `discover`, over however many sites.
pub(super) struct Visitor {
    pub manners: Manners,
    answers: Mutex<HashMap<Url, Arc<OnceCell<Answer>>>>,
}

/// What is at an address.
pub(super) struct Seen {
    pub status: u16,
    pub media_type: Option<String>,
    pub cors: Option<String>,
    /// From its `Link` headers.
    pub links: Vec<String>,
    /// Empty unless it is a page.
    pub markup: Markup,
    pub content: Content,
}

pub(super) enum Content {
    /// With the reason that it cannot run, if `build` wrote it.
    Manifest(Claims, Option<ManifestError>),
    Unreadable(Unreadable),
    TooLarge,
}

impl Seen {
    fn new(url: &Url, fetched: Fetched) -> Self {
        let header = |name| fetched.header(name).map(|value| clip(value, LONGEST_HEADER).into_owned());
        Self {
            status: fetched.status,
            media_type: header(&CONTENT_TYPE),
            cors: header(&ACCESS_CONTROL_ALLOW_ORIGIN),
            links: fetched.links().map(str::to_owned).collect(),
            markup: if fetched.is_json() { Markup::default() } else { Markup::read(&fetched.body) },
            content: Content::read(url, fetched),
        }
    }
}

impl Content {
    fn read(url: &Url, fetched: Fetched) -> Self {
        if !fetched.is_ok() || is_html(&fetched.body) {
            return Self::Unreadable(Unreadable::Other);
        }
        if fetched.is_cut {
            return Self::TooLarge;
        }
        let mut claims = match Claims::read(&fetched.body) {
            Ok(claims) => claims,
            Err(why) => return Self::Unreadable(why),
        };
        // What runs with no browser is what `open` would accept.
        match Served::new(url.clone(), fetched).and_then(|served| Deploy::read(served, false)) {
            Ok(deploy) => {
                let tools = claims.tools.iter_mut().filter(|tool| deploy.find(&tool.name).is_some());
                tools.for_each(|tool| tool.runs_in = RunsIn::Static);
                Self::Manifest(claims, None)
            }
            Err(ManifestError::Foreign(_)) => Self::Manifest(claims, None),
            Err(error) => Self::Manifest(claims, Some(error)),
        }
    }
}

impl Visitor {
    pub fn new() -> Self {
        Self { manners: Manners::new(), answers: Mutex::default() }
    }

    /// What `url` leads to, and its last address.
    pub async fn see(&self, fetcher: &Fetcher, url: &Url) -> Result<(Url, Arc<Seen>), FetchError> {
        let once = |url: Url| async move {
            let answer = lock(&self.answers).entry(url.clone()).or_default().clone();
            answer.get_or_init(|| self.fetch(fetcher, &url)).await.clone()
        };
        fetcher.follow(url, once).await
    }

    async fn fetch(&self, fetcher: &Fetcher, url: &Url) -> Answer {
        let send = || fetcher.request(url, Wanted::up_to(limits::MANIFEST_BYTES));
        Ok(match self.manners.request(url, send).await? {
            Hop::Redirect(next) => Hop::Redirect(next),
            Hop::Arrived(fetched) => Hop::Arrived(Arc::new(Seen::new(url, fetched))),
        })
    }
}
