//! How a page ends: closed by its caller, left unused, or lost.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::Instant;
use toolpage_core::Tools;

use super::{Backing, Page, Shared, State};
use crate::{Error, lock};

impl Shared {
    fn leave_tab(&self) {
        if let Backing::Tab(tab) = &self.backing {
            if self.is_ours.load(Ordering::Relaxed) { tab.close() } else { tab.release() }
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.state.borrow().gone.is_none() {
            self.leave_tab();
        }
    }
}

impl State {
    pub(super) fn gone_error(&self, reason: &'static str) -> Error {
        Error::PageGone { url: self.top().url.clone(), reason }
    }
}

impl Page {
    /// Closes it, or only lets go of it if its tab was adopted. Its running calls end as `unknown`.
    pub fn close(&self) {
        self.end("the page was closed");
    }

    /// Whether it has been closed, or has crashed.
    pub fn is_closed(&self) -> bool {
        self.state().gone.is_some()
    }

    /// Waits until it has been closed, or has crashed.
    pub async fn closed(&self) {
        self.until(|state| state.gone.map(drop)).await;
    }

    /// Has it close once it has been neither listed nor called for `limit`. So do the tabs that its calls open.
    pub fn close_when_unused(&self, limit: Duration) {
        let (page, mut ended) = (self.downgrade(), self.0.state.subscribe());
        let _ = self.0.unused_limit.set(limit);
        self.touch();
        let watch = async move {
            let mut expiry = Instant::now() + limit;
            loop {
                tokio::time::sleep_until(expiry).await;
                let page = Page(page.upgrade()?);
                let calls = page.0.surroundings.calls.upgrade()?;
                if calls.find_running(|call| Arc::ptr_eq(&call.page().0, &page.0)).is_some() {
                    page.touch();
                }
                expiry = *lock(&page.0.used) + limit;
                if expiry <= Instant::now() {
                    page.end("the page was closed because it was not being used");
                    return Some(());
                }
            }
        };
        tokio::spawn(async move {
            tokio::select! {
                _ = watch => {}
                _ = async { ended.wait_for(|state| state.gone.is_some()).await.is_ok() } => {}
            }
        });
    }

    pub(crate) fn touch(&self) {
        *lock(&self.0.used) = Instant::now();
    }

    pub(crate) fn is_ours(&self) -> bool {
        self.0.is_ours.load(Ordering::Relaxed)
    }

    /// Takes over a tab that one of this page's calls opened.
    pub(crate) fn own_popup(&self, popup: &Page) {
        popup.0.is_ours.store(true, Ordering::Relaxed);
        self.0.unused_limit.get().into_iter().for_each(|limit| popup.close_when_unused(*limit));
    }

    pub(crate) fn check_open(&self) -> Result<(), Error> {
        let state = self.state();
        state.gone.map_or(Ok(()), |reason| Err(state.gone_error(reason)))
    }

    pub(crate) fn end(&self, reason: &'static str) {
        if !self.is_closed() {
            self.0.leave_tab();
            self.change(|state| state.end(reason)).iter().for_each(Page::close);
            lock(&self.0.told).tools = Tools::default();
            self.0.surroundings.needs.release();
        }
    }
}
