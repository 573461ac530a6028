//! A page with no browser. Its tools are those of the deploy that its site was last seen to serve.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;
use toolpage_core::Runtime;

use super::{Backing, Page, State, Surroundings};
use crate::fetch::FetchFailure;
use crate::site::{Deploy, Site};
use crate::{Error, ManifestError};

pub(crate) struct Watched {
    pub site: Site,
    /// When the last request for the manifest that was answered had been sent. Held while one is under way,
    /// so that an earlier answer cannot undo a later one.
    checked: Mutex<Instant>,
}

impl Page {
    pub(crate) fn of_site(site: Site, deploy: Deploy, surroundings: Surroundings) -> Self {
        let mut state = State::new("".into(), surroundings.policy.clone());
        state.frames.values_mut().for_each(|top| top.set_address(site.page.to_string()));
        (state.runtime, state.deploy) = (Runtime::Static, Some(Arc::new(deploy)));
        let watched = Watched { site, checked: Mutex::new(Instant::now()) };
        let page = Self::new(Backing::Site(Arc::new(watched)), state, surroundings, true);
        page.news();
        page
    }

    /// Its site, if it has no browser.
    pub(crate) fn watched(&self) -> Option<&Arc<Watched>> {
        match &self.0.backing {
            Backing::Site(watched) => Some(watched),
            Backing::Tab(_) => None,
        }
    }

    /// The deploy last seen, which the page lets go of when it ends.
    pub(crate) fn deploy(&self) -> Result<Arc<Deploy>, Error> {
        let state = self.state();
        state.deploy.clone().ok_or_else(|| state.gone_error(state.gone.unwrap_or_default()))
    }

    /// The deploy that the site has served since this was called.
    pub(crate) async fn revalidate(
        &self,
        watched: &Watched,
        trusts_etag: bool,
    ) -> Result<Arc<Deploy>, Error> {
        let asked = Instant::now();
        let mut checked = watched.checked.lock().await;
        // Calls that waited for their turn together need one answer between them.
        if *checked <= asked || !trusts_etag {
            let (sent, known) = (Instant::now(), self.deploy()?);
            if let Some(newer) = watched.site.newer_than(&known, trusts_etag).await? {
                self.change(|state| {
                    state.deploy = state.gone.is_none().then(|| Arc::new(newer));
                    state.tools_changed();
                });
            }
            *checked = sent;
        }
        self.deploy()
    }

    /// Brings the tools of a page with no browser up to date. A browser reports changes by itself.
    pub async fn refresh(&self, limit: Duration) -> Result<(), Error> {
        let Some(watched) = self.watched() else { return Ok(()) };
        let silent = |_| ManifestError::from(FetchFailure::Timeout(limit).at(&watched.site.manifest));
        tokio::time::timeout(limit, self.revalidate(watched, true)).await.map_err(silent)?.map(drop)
    }
}
