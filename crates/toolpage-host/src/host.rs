//! One caller's pages and calls.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use toolpage_browser::{Context, WriteGuard};
use toolpage_core::address::origin_of;
use toolpage_core::{Policy, limits};
use url::Url;

use crate::bridge::Audit;
use crate::browsers::BrowserSlot;
use crate::call::Calls;
use crate::fetch::{FetchFailure, Fetcher, Web};
use crate::folder::Folder;
use crate::log::Log;
use crate::page::{Needs, Surroundings};
use crate::site::locate;
use crate::{
    BrowserError, Call, Error, Handles, LoadFailure, Options, Page, Target, Timing, Watcher, lock,
    random_name,
};

/// Opens pages in one browser, which starts when it is first needed. Cloning gives another handle to the same host.
///
/// A host lives on the Tokio runtime that first uses it. Dropping the last handle to it and to its pages
/// ends the browser; [`Host::shutdown`] also waits for that.
#[derive(Clone)]
pub struct Host(Arc<Shared>);

pub(crate) struct Shared {
    options: Options,
    browser: Arc<BrowserSlot>,
    web: Arc<Web>,
    pub calls: Arc<Calls>,
    /// Set for a host that shares its browser with others.
    callers: Option<Callers>,
    context: tokio::sync::Mutex<Option<Arc<Context>>>,
    pages: Mutex<Pages>,
}

/// Who uses a host that is kept [apart](Host::apart).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Callers {
    /// One caller, whose pages share cookies.
    One,
    /// Callers that cannot be told apart. Each page has cookies of its own, and is reached only by its handle.
    Strangers,
}

#[derive(Default)]
struct Pages {
    open: Vec<Page>,
    /// The latest pages to have ended, so that their handles can still say why.
    ended: VecDeque<Page>,
    opening: usize,
    last_handle: u64,
}

/// A target's address, and what its pages need.
pub(crate) struct Reached {
    pub url: Url,
    pub policy: Policy,
    pub folder: Option<Arc<Folder>>,
}

/// A place among the open pages, held while one loads.
struct Opening<'a>(&'a Shared);

impl Drop for Opening<'_> {
    fn drop(&mut self) {
        lock(&self.0.pages).opening -= 1;
    }
}

impl Shared {
    fn pages(&self) -> std::sync::MutexGuard<'_, Pages> {
        let mut pages = lock(&self.pages);
        let ended: Vec<_> = pages.open.extract_if(.., |page| page.is_closed()).collect();
        pages.ended.extend(ended);
        let excess = pages.ended.len().saturating_sub(limits::OPEN_PAGES);
        pages.ended.drain(..excess);
        pages
    }

    fn reserve(&self) -> Result<Opening<'_>, Error> {
        let mut pages = self.pages();
        if pages.open.len() + pages.opening >= limits::OPEN_PAGES {
            return Err(Error::TooManyPages);
        }
        pages.opening += 1;
        Ok(Opening(self))
    }

    fn register(&self, page: &Page, target: Option<&Target>) -> Result<(), Error> {
        let mut pages = self.pages();
        pages.last_handle += 1;
        page.set_handle(match &self.options.handles {
            Handles::Local => format!("@{}", pages.last_handle),
            Handles::Counted(home) => format!("@{}", home.next_handle()?),
            Handles::Unguessable => format!("@{}", random_name(26)),
        });
        pages.open.push(page.clone());
        self.calls.watcher.iter().for_each(|watcher| watcher.page_opened(page, target));
        Ok(())
    }

    /// Gives a handle to a tab that a call opened.
    pub fn take_in(&self, page: &Page) -> Result<(), Error> {
        let _place = self.reserve()?;
        self.register(page, None)
    }
}

impl Host {
    /// Makes a host. It fails only if the log cannot be opened.
    pub fn new(options: Options) -> Result<Self, Error> {
        Self::with(options, None, None)
    }

    /// A host whose pages keep a record for [`Page::audit`]. A `write_guard` sees all that its browser sends.
    pub fn auditing(options: Options, write_guard: Option<WriteGuard>) -> Result<Self, Error> {
        Self::with(options, Some(Audit { write_guard }), None)
    }

    /// An auditing host that tells `watcher` of its pages and calls, and of those of the hosts kept apart from it.
    /// Neither its pages nor its callers can reach `port`, where the watcher shows them.
    pub fn watched(mut options: Options, watcher: Arc<dyn Watcher>, port: u16) -> Result<Self, Error> {
        options.policy.closed_port = Some(port);
        Self::with(options, Some(Audit { write_guard: None }), Some(watcher))
    }

    fn with(
        options: Options,
        audit: Option<Audit>,
        watcher: Option<Arc<dyn Watcher>>,
    ) -> Result<Self, Error> {
        let log = options.log.as_deref().map(Log::open).transpose()?;
        let browser = BrowserSlot::new(&options, audit);
        Ok(Self(Arc::new(Shared {
            web: Arc::new(Web::new(options.launch.environment.clone())),
            options,
            browser,
            calls: Calls::new(log.map(Arc::new), watcher),
            callers: None,
            context: tokio::sync::Mutex::default(),
            pages: Mutex::default(),
        })))
    }

    /// Starts the browser ahead of the first [`Host::open`], and returns its name and version.
    pub async fn warm_up(&self) -> Result<String, Error> {
        Ok(self.0.browser.get().await?.product().to_owned())
    }

    /// A host for other callers that shares this one's browser, policy and log, and none of its pages,
    /// cookies or calls.
    pub fn apart(&self, callers: Callers) -> Self {
        let Shared { options, browser, web, calls, .. } = &*self.0;
        Self(Arc::new(Shared {
            options: Options { handles: Handles::Unguessable, ..options.clone() },
            browser: browser.clone(),
            web: web.clone(),
            calls: Calls::new(calls.log.clone(), calls.watcher.clone()),
            callers: Some(callers),
            context: tokio::sync::Mutex::default(),
            pages: Mutex::default(),
        }))
    }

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

    /// The open pages, oldest first.
    pub fn pages(&self) -> Vec<Page> {
        self.0.pages().open.clone()
    }

    /// The open pages, unless they belong to callers that must not learn of each other's.
    pub fn callers_pages(&self) -> Option<Vec<Page>> {
        (self.0.callers != Some(Callers::Strangers)).then(|| self.pages())
    }

    /// The page with `handle`, which may be left out while exactly one is open.
    pub fn page(&self, handle: Option<&str>) -> Result<Page, Error> {
        let pages = self.0.pages();
        // A caller that was not given a page's handle must not learn it, or reach the page without it.
        let is_private = self.0.callers == Some(Callers::Strangers);
        let open =
            || pages.open.iter().filter(|_| !is_private).map(|page| page.handle().to_owned()).collect();
        let page = match (handle, &pages.open[..]) {
            (Some(handle), _) => {
                let found = pages.open.iter().chain(&pages.ended).find(|page| page.handle() == handle);
                found.ok_or_else(|| Error::NoSuchPage { handle: handle.to_owned(), open: open() })?
            }
            (None, [only]) if !is_private => only,
            (None, []) if !is_private => pages.ended.back().ok_or(Error::WhichPage(Vec::new()))?,
            (None, _) => return Err(Error::WhichPage(open())),
        };
        page.check_open().map(|()| page.clone())
    }

    /// The call with `id`, if it is running or among the last to have ended.
    pub fn call(&self, id: &str) -> Result<Call, Error> {
        self.0.calls.find(id).ok_or_else(|| Error::NoSuchCall(id.to_owned()))
    }

    /// The calls that have not ended, pending ones included.
    pub fn calls(&self) -> Vec<Call> {
        self.0.calls.running()
    }

    /// Cancels every call, closes every page and, unless the host is one kept apart, ends the browser.
    /// Returns when nothing of it is left.
    pub async fn shutdown(&self) {
        let calls = self.calls();
        calls.iter().for_each(Call::cancel);
        for call in calls {
            call.ended().await;
        }
        self.pages().iter().for_each(Page::close);
        if self.0.callers.is_none() {
            self.0.browser.close().await;
        }
    }
}
