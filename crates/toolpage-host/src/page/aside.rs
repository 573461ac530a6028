//! Using a page beside its caller. Nothing here counts as telling that caller, who still gets all the news.

use std::sync::Arc;

use toolpage_core::address::parse_web;
use toolpage_core::{Runtime, Tools};
use url::Url;

use super::{Page, State};
use crate::{Call, CallOptions, Error, Input, Timing};

/// A page at one moment.
#[derive(Debug, Clone)]
pub struct Outline {
    /// Its address.
    pub url: String,
    /// The origin of that.
    pub site: Arc<str>,
    /// Differs for each of its documents.
    pub document: u64,
    /// Which `modelContext` it has.
    pub runtime: Runtime,
    /// Its tools.
    pub tools: Tools,
}

impl State {
    fn outline(&self) -> Option<Outline> {
        let top = self.top();
        self.gone.is_none().then(|| Outline {
            url: top.url.clone(),
            site: top.address_origin.clone(),
            document: top.document,
            runtime: self.runtime,
            tools: self.catalog().tools.clone(),
        })
    }
}

impl Page {
    /// How it is now.
    pub fn outline(&self) -> Result<Outline, Error> {
        let state = self.state();
        state.outline().ok_or_else(|| state.gone_error(state.gone.unwrap_or_default()))
    }

    /// Waits until it may differ from `known`, or has ended.
    pub async fn outgrows(&self, known: &Outline) {
        let is_same = |state: &State| {
            (&state.top().url, state.top().document, state.runtime)
                == (&known.url, known.document, known.runtime)
                && Arc::ptr_eq(&state.catalog().tools, &known.tools)
        };
        self.until(|state| (state.gone.is_some() || !is_same(state)).then_some(())).await;
    }

    /// The address of the frame that has `tool`, unless that is the top one.
    pub fn subframe_of(&self, tool: &str) -> Option<String> {
        let state = self.state();
        let frame = state.frames.get(state.catalog().by_name.get(tool)?.realm.frame())?;
        frame.parent.is_some().then(|| frame.url.clone())
    }

    /// Like [`Page::start`], for someone who last saw the page as `seen`. Read the call with [`Call::status`].
    pub fn start_aside(&self, seen: &Outline, tool: &str, input: Input, options: CallOptions) -> Call {
        Call::launch(self, tool, input, options, Some(seen.site.clone()))
    }

    /// What its window shows, as a JPEG. There is none without a browser, or while a dialog has paused it.
    pub async fn picture(&self) -> Option<Vec<u8>> {
        if self.watched().is_some() || self.state().dialog.is_some() {
            return None;
        }
        self.tab().picture().await.ok()
    }

    /// Goes to `url`, or else reloads, and waits until it has settled. With no browser, it reads its manifest again.
    pub async fn steer(&self, url: Option<&Url>, timing: Timing) -> Result<(), Error> {
        self.check_open()?;
        if self.watched().is_some() {
            return self.refresh(timing.timeout).await;
        }
        let before = self.state().sequence;
        let destination = url.cloned().map_or_else(|| parse_web(&self.url()), Ok)?;
        self.state().policy.check_url(&destination)?;
        let started = async {
            url.map_or_else(|| self.tab().reload(), |url| self.tab().navigate(url.as_str())).await?;
            // A reload is acknowledged before it starts.
            self.until(|state| {
                (url.is_some() || state.sequence > before || state.gone.is_some()).then_some(())
            })
            .await;
            Ok(())
        };
        self.arrive(&destination, started, timing, true).await
    }
}
