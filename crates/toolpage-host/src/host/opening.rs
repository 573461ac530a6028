//! From a target to an open page: in a new tab, in a person's own tab, or with no browser.

use std::sync::Arc;

use toolpage_core::Policy;
use toolpage_core::address::origin_of;
use url::Url;

use super::{Callers, Host, Shared};
use crate::fetch::{FetchFailure, Fetcher};
use crate::page::{Needs, Surroundings};
use crate::serving::folder::Folder;
use crate::site::locate;
use crate::{BrowserError, Error, LoadFailure, Page, Target, Timing};

/// A target's address, and what its pages need.
pub(crate) struct Reached {
    pub url: Url,
    pub policy: Policy,
    pub folder: Option<Arc<Folder>>,
}

impl Host {
    /// Opens a page in a new tab, and waits until it has settled. A manifest needs no tab, and with
    /// [`Options::no_browser`] no page gets one.
    pub async fn open(&self, target: &Target, timing: Timing) -> Result<Page, Error> {
        let _place = self.0.reserve()?;
        let page = if self.0.options.needs_browser(target) {
            self.open_tab(target, timing).await?
        } else {
            self.open_site(target, timing).await?
        };
        self.0.register(&page, Some(target))?;
        Ok(page)
    }

    /// What fetches for `target` with no browser, and the address to start from.
    pub(crate) fn fetcher(&self, target: &Target) -> (Fetcher, Url) {
        Fetcher::for_target(target, &self.0.web, &self.0.options.policy)
    }

    async fn open_site(&self, target: &Target, timing: Timing) -> Result<Page, Error> {
        let policy = &self.0.options.policy;
        if let Target::Url(url) = target {
            policy.check_url(url)?;
        }
        let (fetcher, url) = self.fetcher(target);
        let located =
            tokio::time::timeout(timing.timeout, locate(fetcher, &url, policy.debugging_tools)).await;
        let silent = |_| Err(FetchFailure::Timeout(timing.timeout).at(&url).into());
        let (site, deploy) = located.unwrap_or_else(silent)?;
        Ok(Page::of_site(site, deploy, self.surroundings(policy, Needs::default())))
    }

    async fn open_tab(&self, target: &Target, timing: Timing) -> Result<Page, Error> {
        if let Target::Local { root, file, .. } = target
            && file.is_empty()
            && !root.join("index.html").is_file()
        {
            return Err(Error::NoIndex(root.clone()));
        }
        let site = self.reach(target).await?;
        let page = self.blank_page(&site.policy, &site.folder).await?;
        page.load(&site.url, timing, true).await.map(|()| page)
    }

    /// A blank page among the open ones.
    pub(crate) async fn open_blank(&self, site: &Reached) -> Result<Page, Error> {
        let _place = self.0.reserve()?;
        let page = self.blank_page(&site.policy, &site.folder).await?;
        self.0.register(&page, None).map(|()| page)
    }

    /// Serves `target` if it is local.
    pub(crate) async fn reach(&self, target: &Target) -> Result<Reached, Error> {
        let mut policy = self.0.options.policy.clone();
        let (url, folder) = match target {
            Target::Url(url) => (url.clone(), None),
            Target::Local { root, file, suffix } => {
                let folder = Folder::serve(root).await?;
                let url = folder.url(file, suffix);
                // The person who named the folder cannot know its port.
                if !policy.allowed_origins.is_empty() {
                    policy.allowed_origins.push(origin_of(&url));
                }
                (url, Some(Arc::new(folder)))
            }
        };
        policy.check_url(&url)?;
        Ok(Reached { url, policy, folder })
    }

    /// Like [`Host::open`], but in a running browser it adopts a tab that is at that address already, as it is.
    ///
    /// That tab is a person's own, so only a target that a person named may be passed here.
    pub async fn open_or_adopt(&self, target: &Target, timing: Timing) -> Result<Page, Error> {
        let Shared { options, callers, .. } = &*self.0;
        let running = options.launch.running.as_ref().filter(|_| options.needs_browser(target));
        let (Target::Url(url), Some(_), None) = (target, running, callers) else {
            return self.open(target, timing).await;
        };
        options.policy.check_url(url)?;
        let (place, browser) = (self.0.reserve()?, self.0.browser.get().await?);
        let Some(tab) = browser.existing_tab(url).await? else {
            drop(place);
            return self.open(target, timing).await;
        };
        let surroundings = self.surroundings(&options.policy, Needs::new(browser, None, None));
        let (page, ready) = Page::attach(tab, Surroundings { is_watched: true, ..surroundings }, false);
        let silent = |_| Error::Load { url: url.to_string(), failure: LoadFailure::Timeout(timing.timeout) };
        tokio::time::timeout(timing.timeout, ready).await.map_err(silent)??;
        page.tools(timing).await?;
        self.0.register(&page, Some(target))?;
        Ok(page)
    }

    fn surroundings(&self, policy: &Policy, needs: Needs) -> Surroundings {
        Surroundings {
            host: Arc::downgrade(&self.0),
            calls: Arc::downgrade(&self.0.calls),
            policy: Arc::new(policy.clone()),
            is_watched: self.0.options.launch.headed,
            needs,
        }
    }

    async fn blank_page(&self, policy: &Policy, folder: &Option<Arc<Folder>>) -> Result<Page, BrowserError> {
        match self.try_blank_page(policy, folder).await {
            // The browser may have died a moment ago, before we could notice.
            Err(BrowserError::Gone) => self.try_blank_page(policy, folder).await,
            other => other,
        }
    }

    async fn try_blank_page(
        &self,
        policy: &Policy,
        folder: &Option<Arc<Folder>>,
    ) -> Result<Page, BrowserError> {
        let browser = self.0.browser.get().await?;
        let context = match self.0.callers {
            None => None,
            Some(Callers::Strangers) => Some(Arc::new(browser.new_context().await?)),
            Some(Callers::One) => {
                let mut context = self.0.context.lock().await;
                if !context.as_ref().is_some_and(|context| context.is_alive()) {
                    *context = Some(Arc::new(browser.new_context().await?));
                }
                context.clone()
            }
        };
        let tab = browser.new_tab(context.as_deref()).await?;
        let (page, ready) =
            Page::attach(tab, self.surroundings(policy, Needs::new(browser, context, folder.clone())), true);
        ready.await.map(|()| page)
    }
}
