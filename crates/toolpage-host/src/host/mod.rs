//! One caller's pages and calls.

mod directory;
mod opening;

use std::sync::{Arc, Mutex};

use toolpage_browser::{Context, WriteGuard};

use directory::Pages;
pub(crate) use opening::Reached;

use crate::bridge::Audit;
use crate::browsers::BrowserSlot;
use crate::call::Calls;
use crate::fetch::Web;
use crate::log::Log;
use crate::{Call, Error, Handles, Options, Page, Watcher};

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
