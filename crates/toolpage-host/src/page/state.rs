//! All that is known of one page. Events change it in the browser's order, and calls wait on it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use tokio::time::Instant;
use toolpage_browser::FrameId;
use toolpage_core::{Policy, Runtime};

use super::catalog::Catalog;
use super::requests::Requests;
use super::{Dialog, Frame, Page, Running};
use crate::site::Deploy;

pub(crate) struct State {
    pub top: FrameId,
    pub policy: Arc<Policy>,
    /// The only origin that the top frame may go to.
    pub kept_to: Option<String>,
    pub frames: HashMap<FrameId, Frame>,
    pub requests: Requests,
    /// Counts movements: navigations, changes of address, and new tabs.
    pub sequence: u64,
    /// Counts events after which the page may have more to do.
    pub activity: u64,
    /// When a document last arrived or a call last ended. Tools may take `--wait` from then to appear.
    pub stirred: Instant,
    /// The top document that has been waited for.
    pub settled: Option<u64>,
    /// The calls that are in the page, by number.
    pub running: BTreeMap<u64, Running>,
    pub dialog: Option<Dialog>,
    /// How the last dialog was answered.
    pub dialog_accepted: bool,
    /// The call that has said it opens the next one.
    pub dialog_claim: Option<u64>,
    /// The call that has said it navigates, until the browser reports that.
    pub open_claim: Option<u64>,
    /// The sequence of the page's last request for a new tab.
    pub popup_requested: u64,
    /// Tabs that the page opened and no call has taken, each with its sequence.
    pub popups: Vec<(u64, Page)>,
    pub runtime: Runtime,
    /// Where the tools come from if there is no browser.
    pub deploy: Option<Arc<Deploy>>,
    /// Why the page is no longer open.
    pub gone: Option<&'static str>,
    /// Counts the documents of all its frames.
    pub(super) documents: u64,
    catalog: OnceLock<Catalog>,
}

impl State {
    pub fn new(top: FrameId, policy: Arc<Policy>) -> Self {
        Self {
            frames: HashMap::from([(top.clone(), Frame::new(None, 0))]),
            top,
            policy,
            kept_to: None,
            requests: Requests::default(),
            sequence: 0,
            activity: 0,
            stirred: Instant::now(),
            settled: None,
            running: BTreeMap::new(),
            dialog: None,
            dialog_accepted: false,
            dialog_claim: None,
            open_claim: None,
            popup_requested: 0,
            popups: Vec::new(),
            runtime: Runtime::Native,
            deploy: None,
            gone: None,
            documents: 0,
            catalog: OnceLock::new(),
        }
    }

    pub fn top(&self) -> &Frame {
        &self.frames[&self.top]
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog.get_or_init(|| self.build_catalog())
    }

    pub fn tools_changed(&mut self) {
        self.catalog.take();
    }

    pub fn next_sequence(&mut self) -> u64 {
        self.activity += 1;
        self.sequence += 1;
        self.sequence
    }

    /// Ends the page, and returns the tabs that end with it.
    pub fn end(&mut self, reason: &'static str) -> Vec<Page> {
        self.gone.get_or_insert(reason);
        self.empty_frame(&self.top.clone());
        (self.dialog, self.deploy) = (None, None);
        self.popups.drain(..).map(|(_, popup)| popup).collect()
    }
}
