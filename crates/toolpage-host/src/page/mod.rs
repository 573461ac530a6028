//! One open page: its tools, and what its caller has been told of them.

mod catalog;
mod diagnosis;
mod events;
mod navigation;
mod permission;
mod requests;
mod settle;
mod state;
mod surroundings;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use toolpage_browser::{FrameId, Sent, Tab};
use toolpage_core::{Listing, Permission, Reply, Tool, Tools};
use url::Url;

pub(crate) use catalog::Found;
pub(crate) use navigation::{Navigation, Stage};
pub(crate) use settle::Settling;
pub(crate) use state::{Dialog, Frame, Running, State};
pub(crate) use surroundings::{Needs, Surroundings};

use crate::{Call, CallOptions, Error, Input, LoadFailure, Timing, lock};

/// An open page. Cloning gives another handle to the same page.
#[derive(Clone)]
pub struct Page(Arc<Shared>);

struct Shared {
    tab: Tab,
    state: watch::Sender<State>,
    handle: OnceLock<String>,
    told: Mutex<Told>,
    surroundings: Surroundings,
    /// We opened the tab, and so may close it.
    is_ours: AtomicBool,
    /// When it was last listed or called, and how long it may then stay open.
    used: Mutex<Instant>,
    unused_limit: OnceLock<Duration>,
}

/// The page as its caller last heard of it.
#[derive(Default)]
struct Told {
    url: String,
    document: u64,
    site: Arc<str>,
    tools: Tools,
}

/// What has changed since the caller last heard of a page.
#[derive(Debug, Default)]
pub struct News {
    /// Its address, if it has navigated.
    pub url: Option<String>,
    /// Its tools, if they have changed.
    pub tools: Option<Tools>,
}

impl Shared {
    fn leave_tab(&self) {
        if self.is_ours.load(Ordering::Relaxed) { self.tab.close() } else { self.tab.release() }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.state.borrow().gone.is_none() {
            self.leave_tab();
        }
    }
}

impl Page {
    /// The name by which its host finds it, such as `@1`.
    pub fn handle(&self) -> &str {
        self.0.handle.get().map_or("", String::as_str)
    }

    /// Its address now.
    pub fn url(&self) -> String {
        self.state().top().url.clone()
    }

    /// Its tools now, without waiting for it to settle.
    pub fn current_tools(&self) -> Tools {
        self.state().catalog().tools.clone()
    }

    /// Waits until its tools are other than `known`.
    pub async fn tools_other_than(&self, known: &Tools) -> Tools {
        let mut same = known.clone();
        self.until(|state| {
            let current = &state.catalog().tools;
            let differs = !Arc::ptr_eq(current, &same) && **current != *same;
            same = current.clone();
            differs.then(|| current.clone())
        })
        .await
    }

    /// Waits until it has settled, and lists its tools.
    pub async fn tools(&self, timing: Timing) -> Result<Listing, Error> {
        self.settle(&Settling {
            wait: timing.wait,
            limit: Instant::now() + timing.timeout.max(timing.wait),
            wanted: None,
        })
        .await;
        self.listing().await
    }

    /// Lists its tools as they are. Right after [`Host::open`](crate::Host::open) there is nothing to wait for.
    pub async fn listing(&self) -> Result<Listing, Error> {
        let notes = self.notes(&self.current_tools()).await;
        self.check_open()?;
        self.touch();
        self.news();
        let (runtime, older_shapes) = {
            let state = self.state();
            (state.runtime, state.older_shapes())
        };
        let told = lock(&self.0.told);
        let page = Some(self.handle().to_owned());
        Ok(Listing { page, url: told.url.clone(), runtime, older_shapes, tools: told.tools.clone(), notes })
    }

    /// Whether a call of `tool` would wait for a person's approval.
    pub fn may_ask(&self, tool: &Tool) -> bool {
        self.0.surroundings.policy.permission(tool) == Permission::Ask
    }

    /// Calls a tool, and waits until the call ends or needs a person.
    pub async fn call(&self, tool: &str, input: impl Into<Input>, options: CallOptions) -> Reply {
        let call = self.start(tool, input.into(), options);
        let if_abandoned = call.cancel_on_drop();
        let reply = call.next().await;
        if_abandoned.disarm();
        reply
    }

    /// Starts a call, which goes on whether or not anyone waits for it.
    pub fn start(&self, tool: &str, input: Input, options: CallOptions) -> Call {
        Call::start(self, tool, input, options)
    }

    /// What has changed since the caller was last told, which it now has been.
    pub fn news(&self) -> News {
        let (state, mut told) = (self.state(), lock(&self.0.told));
        if state.gone.is_some() {
            return News::default();
        }
        let (top, tools) = (state.top(), &state.catalog().tools);
        let moved = top.document != told.document || top.url != told.url;
        let changed = !Arc::ptr_eq(tools, &told.tools) && *tools != told.tools;
        if moved {
            (told.url, told.document, told.site) =
                (top.url.clone(), top.document, top.address_origin.clone());
        }
        told.tools = tools.clone();
        News { url: moved.then(|| top.url.clone()), tools: changed.then(|| tools.clone()) }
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

    pub(crate) fn attach(tab: Tab, surroundings: Surroundings, is_ours: bool) -> (Self, Sent<()>) {
        let state = watch::Sender::new(State::new(tab.frame().clone(), surroundings.policy.clone()));
        let page = Self(Arc::new(Shared {
            tab,
            state,
            handle: OnceLock::new(),
            told: Mutex::default(),
            surroundings,
            is_ours: is_ours.into(),
            used: Mutex::new(Instant::now()),
            unused_limit: OnceLock::new(),
        }));
        let weak = page.downgrade();
        let ready = page.tab().start(Arc::new(move |event| {
            if let Some(page) = weak.upgrade().map(Page) {
                page.handle_event(event);
            }
        }));
        (page, ready)
    }

    /// Loads the first document, and waits until it has settled.
    pub(crate) async fn load(&self, url: &Url, timing: Timing) -> Result<(), Error> {
        let deadline = Instant::now() + timing.timeout;
        let failed = |url: &str, failure| Error::Load { url: url.to_owned(), failure };
        let arrive = async {
            self.tab().navigate(url.as_str()).await?;
            Ok::<_, Error>(self.navigation_end(self.tab().frame()).await)
        };
        let arrival = timeout_at(deadline, arrive)
            .await
            .map_err(|_| failed(url.as_str(), LoadFailure::Timeout(timing.timeout)))?;
        self.check_open()?;
        if let Some(navigation) = arrival?
            && let Some(failure) = navigation.failure()
        {
            return Err(failed(&navigation.url, failure));
        }
        self.settle(&Settling {
            wait: timing.wait,
            limit: deadline.max(Instant::now() + timing.wait),
            wanted: None,
        })
        .await;
        self.check_open()?;
        self.tab().forget_history();
        self.news();
        let state = self.state();
        // Some hosts serve a working app with status 404.
        match state.top().navigation.as_ref().and_then(Navigation::error_status) {
            Some(status) if state.catalog().tools.is_empty() => {
                Err(failed(&state.top().url, LoadFailure::Status(status)))
            }
            _ => Ok(()),
        }
    }

    /// Waits until the frame's navigation is no longer under way. `None` if it or the frame has gone.
    pub(crate) async fn navigation_end(&self, frame: &FrameId) -> Option<Navigation> {
        let mut changes = self.0.state.subscribe();
        loop {
            let expires = {
                let state = changes.borrow_and_update();
                let navigation =
                    state.frames.get(frame).filter(|_| state.gone.is_none())?.navigation.as_ref()?;
                if !navigation.is_under_way() {
                    return Some(navigation.clone());
                }
                navigation.expires()
            };
            match expires {
                Some(expires) => drop(timeout_at(expires, changes.changed()).await),
                None => drop(changes.changed().await),
            }
        }
    }

    pub(crate) fn check_open(&self) -> Result<(), Error> {
        let state = self.state();
        state.gone.map_or(Ok(()), |reason| Err(Error::PageGone { url: state.top().url.clone(), reason }))
    }

    pub(crate) fn end(&self, reason: &'static str) {
        if !self.is_closed() {
            self.0.leave_tab();
            self.change(|state| state.end(reason)).iter().for_each(Page::close);
            lock(&self.0.told).tools = Tools::default();
            self.0.surroundings.needs.release();
        }
    }

    pub(crate) fn set_handle(&self, handle: String) {
        let _ = self.0.handle.set(handle);
    }

    /// The origin that the caller believes the page to be at.
    pub(crate) fn told_site(&self) -> Arc<str> {
        lock(&self.0.told).site.clone()
    }

    pub(crate) fn tab(&self) -> &Tab {
        &self.0.tab
    }

    pub(crate) fn surroundings(&self) -> &Surroundings {
        &self.0.surroundings
    }

    fn downgrade(&self) -> Weak<Shared> {
        Arc::downgrade(&self.0)
    }

    /// Holds a lock: neither await nor change the state while the result lives.
    pub(crate) fn state(&self) -> watch::Ref<'_, State> {
        self.0.state.borrow()
    }

    /// Changes the state, and wakes whoever waits on it.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = self.change_quietly(change);
        self.0.state.send_modify(|_| {});
        result
    }

    /// Makes a change that nobody waits for, as every call does.
    pub(crate) fn change_quietly<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.0.state.send_if_modified(|state| {
            result = Some(change(state));
            false
        });
        result.expect("the closure always runs")
    }

    /// Waits until `found` gives something, trying it now and after each change.
    pub(crate) async fn until<T>(&self, mut found: impl FnMut(&State) -> Option<T>) -> T {
        let mut changes = self.0.state.subscribe();
        loop {
            if let Some(value) = found(&changes.borrow_and_update()) {
                return value;
            }
            // The sender is part of the page, and so outlives this borrow.
            let _ = changes.changed().await;
        }
    }
}
