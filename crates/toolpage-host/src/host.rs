//! One caller's pages and calls.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use toolpage_browser::Browser;
use toolpage_core::address::origin_of;
use toolpage_core::limits;
use url::Url;

use crate::browsers::BrowserSlot;
use crate::call::Calls;
use crate::folder::Folder;
use crate::log::Log;
use crate::page::{Needs, Surroundings};
use crate::{BrowserError, Call, Error, Handles, Options, Page, Target, Timing, lock, random_name};

/// Opens pages in one browser, which starts when it is first needed. Cloning gives another handle to the same host.
///
/// A host lives on the Tokio runtime that first uses it. Dropping the last handle to it and to its pages
/// ends the browser; [`Host::shutdown`] also waits for that.
#[derive(Clone)]
pub struct Host(Arc<Shared>);

pub(crate) struct Shared {
    options: Options,
    browser: Arc<BrowserSlot>,
    pub calls: Arc<Calls>,
    pages: Mutex<Pages>,
}

#[derive(Default)]
struct Pages {
    open: Vec<Page>,
    /// The latest pages to have ended, so that their handles can still say why.
    ended: VecDeque<Page>,
    opening: usize,
    last_handle: u64,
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

    fn register(&self, page: &Page) -> Result<(), Error> {
        let mut pages = self.pages();
        pages.last_handle += 1;
        page.set_handle(match &self.options.handles {
            Handles::Local => format!("@{}", pages.last_handle),
            Handles::Counted(home) => format!("@{}", home.next_handle()?),
            Handles::Unguessable => format!("@{}", random_name(26)),
        });
        pages.open.push(page.clone());
        Ok(())
    }

    /// Gives a handle to a tab that a call opened.
    pub fn take_in(&self, page: &Page) -> Result<(), Error> {
        let _place = self.reserve()?;
        self.register(page)
    }
}

impl Host {
    /// Makes a host. It fails only if the log cannot be opened.
    pub fn new(options: Options) -> Result<Self, Error> {
        let log = options.log.as_deref().map(Log::open).transpose()?;
        let browser = BrowserSlot::new(options.launch.clone());
        Ok(Self(Arc::new(Shared { options, browser, calls: Calls::new(log), pages: Mutex::default() })))
    }

    /// Starts the browser ahead of the first [`Host::open`], and returns its name and version.
    pub async fn warm_up(&self) -> Result<String, Error> {
        Ok(self.0.browser.get().await?.product().to_owned())
    }

    /// Opens a page, and waits until it has settled.
    pub async fn open(&self, target: &Target, timing: Timing) -> Result<Page, Error> {
        let _place = self.0.reserve()?;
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
        let surroundings = |browser| Surroundings {
            host: Arc::downgrade(&self.0),
            calls: Arc::downgrade(&self.0.calls),
            policy: Arc::new(policy.clone()),
            is_headed: self.0.browser.is_headed(),
            needs: Needs::new(browser, folder.clone()),
        };
        let page = match self.blank_page(&surroundings).await {
            // The browser may have died a moment ago, before we could notice.
            Err(BrowserError::Gone) => self.blank_page(&surroundings).await?,
            other => other?,
        };
        self.finish_opening(page, &url, timing).await
    }

    async fn blank_page(
        &self,
        surroundings: impl Fn(Arc<Browser>) -> Surroundings,
    ) -> Result<Page, BrowserError> {
        let browser = self.0.browser.get().await?;
        let tab = browser.new_tab(None).await?;
        let (page, ready) = Page::attach(tab, surroundings(browser));
        ready.await.map(|()| page)
    }

    async fn finish_opening(&self, page: Page, url: &Url, timing: Timing) -> Result<Page, Error> {
        page.load(url, timing).await?;
        self.0.register(&page)?;
        Ok(page)
    }

    /// The open pages, oldest first.
    pub fn pages(&self) -> Vec<Page> {
        self.0.pages().open.clone()
    }

    /// The open pages, unless they belong to callers that must not learn of each other's.
    pub fn callers_pages(&self) -> Option<Vec<Page>> {
        (!matches!(self.0.options.handles, Handles::Unguessable)).then(|| self.pages())
    }

    /// The page with `handle`, which may be left out while exactly one is open.
    pub fn page(&self, handle: Option<&str>) -> Result<Page, Error> {
        let pages = self.0.pages();
        // A caller that was not given a page's handle must not learn it, or reach the page without it.
        let is_private = matches!(self.0.options.handles, Handles::Unguessable);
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

    /// Cancels every call, closes every page and ends the browser. Returns when nothing of it is left.
    pub async fn shutdown(&self) {
        let calls = self.calls();
        calls.iter().for_each(Call::cancel);
        for call in calls {
            call.ended().await;
        }
        self.pages().iter().for_each(Page::close);
        self.0.browser.close().await;
    }
}
