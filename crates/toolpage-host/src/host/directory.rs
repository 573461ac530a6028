//! A host's pages by handle, within its limit.

use std::collections::VecDeque;
use std::sync::MutexGuard;

use toolpage_core::limits;

use super::{Callers, Host, Shared};
use crate::{Error, Handles, Page, Target, lock, random_name};

#[derive(Default)]
pub(super) struct Pages {
    open: Vec<Page>,
    /// The latest pages to have ended, so that their handles can still say why.
    ended: VecDeque<Page>,
    opening: usize,
    last_handle: u64,
}

/// A place among the open pages, held while one loads.
pub(super) struct Opening<'a>(&'a Shared);

impl Drop for Opening<'_> {
    fn drop(&mut self) {
        lock(&self.0.pages).opening -= 1;
    }
}

impl Shared {
    fn pages(&self) -> MutexGuard<'_, Pages> {
        let mut pages = lock(&self.pages);
        let ended: Vec<_> = pages.open.extract_if(.., |page| page.is_closed()).collect();
        pages.ended.extend(ended);
        let excess = pages.ended.len().saturating_sub(limits::OPEN_PAGES);
        pages.ended.drain(..excess);
        pages
    }

    pub(super) fn reserve(&self) -> Result<Opening<'_>, Error> {
        let mut pages = self.pages();
        if pages.open.len() + pages.opening >= limits::OPEN_PAGES {
            return Err(Error::TooManyPages);
        }
        pages.opening += 1;
        Ok(Opening(self))
    }

    pub(super) fn register(&self, page: &Page, target: Option<&Target>) -> Result<(), Error> {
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
}
