//! All that the inspector shows. The host writes on it and never waits; each viewer reads it at its own pace.

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;
use tokio::sync::{mpsc, watch};
use toolpage_host::{Call, Conclusion, Page, Target, Watcher, lock};

use crate::chat::Transcript;
use crate::origin::Origin;
use crate::pages::Shown;
use crate::record::Caller;
use crate::timeline::Timeline;

pub(crate) struct Board {
    state: Mutex<State>,
    pub changes: watch::Sender<()>,
    /// How many streams of updates are open.
    pub viewers: watch::Sender<usize>,
    opened: mpsc::UnboundedSender<Page>,
}

/// Each part has a revision that grows when it changes.
#[derive(Default)]
pub(crate) struct State {
    pub pages: Vec<Shown>,
    pub pages_revision: u64,
    pub timeline: Timeline,
    pub transcript: Transcript,
}

impl State {
    pub fn page(&mut self, handle: &str) -> Option<&mut Shown> {
        self.pages.iter_mut().find(|shown| shown.page.handle() == handle)
    }
}

impl Board {
    /// Also gives the pages as they open.
    pub fn new() -> (Arc<Self>, mpsc::UnboundedReceiver<Page>) {
        let (opened, pages) = mpsc::unbounded_channel();
        let (changes, viewers) = (watch::Sender::new(()), watch::Sender::new(0));
        (Arc::new(Self { state: Mutex::default(), changes, viewers, opened }), pages)
    }

    pub fn read(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.read());
        self.changes.send_replace(());
        result
    }

    /// Marks a call that has just been started as our own, and gives its id.
    pub fn claim(&self, call: &Call, by: Caller) -> u64 {
        self.change(|state| state.timeline.amend_open(call, |record| record.by = by)).unwrap_or_default()
    }
}

impl Watcher for Board {
    fn page_opened(&self, page: &Page, target: Option<&Target>) {
        let origin = Origin::new(target.cloned(), page.url());
        self.change(|state| state.pages.push(Shown::new(page.clone(), origin)));
        let _ = self.opened.send(page.clone());
    }

    fn page_erred(&self, page: &Page, text: &str, is_uncaught: bool) {
        self.change(|state| state.timeline.note_error(page.handle(), text, is_uncaught));
    }

    fn call_started(&self, call: &Call, tool: &str, input: &Value) {
        self.change(|state| {
            let shown = state.pages.iter().find(|shown| shown.page.handle() == call.page().handle());
            state.timeline.add(call, shown, tool, input);
        });
    }

    fn question_changed(&self, call: &Call) {
        self.change(|state| state.timeline.amend_open(call, |record| record.ask(call.question())));
    }

    fn call_ended(&self, call: &Call, conclusion: Conclusion<'_>) {
        self.change(|state| state.timeline.end(call, conclusion));
    }
}
