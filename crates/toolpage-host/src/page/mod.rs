//! One open page: its tools, and what its caller has been told of them.

mod aside;
mod audit;
mod catalog;
mod deploys;
mod diagnosis;
mod dialogs;
mod events;
mod frames;
mod guard;
mod lifetime;
mod loading;
mod movements;
mod navigation;
mod permission;
mod reports;
mod requests;
mod running;
mod settle;
mod state;
mod surroundings;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;
use toolpage_browser::{Sent, Tab};
use toolpage_core::{Listing, Permission, Reply, Tool, Tools};

pub use aside::Outline;
pub use audit::{AuditStep, FrameAudit};
pub(crate) use catalog::Found;
pub(crate) use deploys::Watched;
pub(crate) use dialogs::Dialog;
pub(crate) use frames::Frame;
pub(crate) use navigation::{Navigation, Stage};
pub(crate) use running::Running;
pub(crate) use settle::Settling;
pub(crate) use state::State;
pub(crate) use surroundings::{Needs, Surroundings};

use crate::{Call, CallOptions, Error, Input, Timing, lock};

/// An open page. Cloning gives another handle to the same page.
#[derive(Clone)]
pub struct Page(Arc<Shared>);

struct Shared {
    backing: Backing,
    state: watch::Sender<State>,
    handle: OnceLock<String>,
    told: Mutex<Told>,
    surroundings: Surroundings,
    /// We opened the tab, and so may close it.
    is_ours: AtomicBool,
    /// When it was last listed or called.
    used: Mutex<Instant>,
    /// How long it may then stay open.
    unused_limit: OnceLock<Duration>,
}

/// What runs a page's tools.
enum Backing {
    Tab(Tab),
    Site(Arc<Watched>),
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

    /// Waits until it has settled, or asks its site for the manifest again, and lists its tools.
    pub async fn tools(&self, timing: Timing) -> Result<Listing, Error> {
        if self.watched().is_some() {
            self.refresh(timing.timeout).await?;
        } else {
            let limit = Instant::now() + timing.timeout.max(timing.wait);
            self.settle(&Settling { wait: timing.wait, limit, wanted: None, expects_tools: true }).await;
        }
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

    fn new(backing: Backing, state: State, surroundings: Surroundings, is_ours: bool) -> Self {
        Self(Arc::new(Shared {
            backing,
            state: watch::Sender::new(state),
            handle: OnceLock::new(),
            told: Mutex::default(),
            surroundings,
            is_ours: is_ours.into(),
            used: Mutex::new(Instant::now()),
            unused_limit: OnceLock::new(),
        }))
    }

    pub(crate) fn attach(tab: Tab, surroundings: Surroundings, is_ours: bool) -> (Self, Sent<()>) {
        let state = State::new(tab.frame().clone(), surroundings.policy.clone());
        let page = Self::new(Backing::Tab(tab), state, surroundings, is_ours);
        let weak = page.downgrade();
        let ready = page.tab().start(Arc::new(move |event| {
            if let Some(page) = weak.upgrade().map(Page) {
                page.handle_event(event);
            }
        }));
        (page, ready)
    }

    pub(crate) fn set_handle(&self, handle: String) {
        let _ = self.0.handle.set(handle);
    }

    /// The origin that the caller believes the page to be at.
    pub(crate) fn told_site(&self) -> Arc<str> {
        lock(&self.0.told).site.clone()
    }

    /// Only for code that a tab's event, realm or call has led to.
    pub(crate) fn tab(&self) -> &Tab {
        match &self.0.backing {
            Backing::Tab(tab) => tab,
            Backing::Site(_) => unreachable!("a page with no browser has no events and no realms"),
        }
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
