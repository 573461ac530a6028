//! The tools of pages named on the command line, each as an MCP tool of its own.

mod definition;
mod names;
#[cfg(test)]
mod properties;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinSet;
use toolpage_core::Tools;
use toolpage_host::{Host, Page, Timing, lock};

use crate::NamedPage;
use crate::listing::own;
use names::Names;

/// Some clients take 128 tools from all their servers together. The rest are reached through `call`.
const MOST_MIRRORED: usize = 100;
/// Changes this close together make one notification.
const BURST: Duration = Duration::from_millis(100);
const LONGEST_BURST: Duration = Duration::from_secs(1);

pub(crate) struct Mirror {
    state: Mutex<State>,
    is_ready: watch::Sender<bool>,
    changes: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    /// In the order that they were named, each with the tools that it had at first.
    pages: Vec<Option<(Page, Tools)>>,
    names: Names,
    failures: Vec<String>,
    tasks: JoinSet<()>,
}

/// What a mirrored name stands for.
pub(crate) struct Mirrored {
    pub page: Page,
    pub tool: String,
    /// The client's definition has an `outputSchema`.
    pub is_promised: bool,
}

impl Mirror {
    pub fn start(host: &Host, named: Vec<NamedPage>, timing: Timing) -> Arc<Self> {
        let state = Mutex::new(State { pages: vec![None; named.len()], ..State::default() });
        let mirror = Arc::new(Self {
            state,
            is_ready: watch::Sender::new(named.is_empty()),
            changes: watch::Sender::new(()),
        });
        let (weak, host) = (Arc::downgrade(&mirror), host.clone());
        lock(&mirror.state).tasks.spawn(async move {
            // One after the other, so that their handles follow the command line.
            for (index, named) in named.iter().enumerate() {
                let opened = host.open_or_adopt(&named.target, timing).await;
                let Some(mirror) = weak.upgrade() else { return };
                match opened {
                    Ok(page) => mirror.follow(index, &page),
                    Err(error) => {
                        eprintln!("toolpage: {error}");
                        lock(&mirror.state)
                            .failures
                            .push(own(format!("{} could not be opened: {error}", named.text)));
                    }
                }
            }
            weak.upgrade().map(|mirror| mirror.is_ready.send_replace(true));
        });
        mirror
    }

    /// Waits until the named pages have opened, or failed to.
    pub async fn ready(&self) {
        let _ = self.is_ready.subscribe().wait_for(|is_ready| *is_ready).await;
    }

    /// Asks the sites of pages with no browser for their tools again. One that does not answer keeps those it had.
    pub async fn refresh(&self, limit: Duration) {
        let pages: Vec<_> = lock(&self.state).pages.iter().flatten().map(|(page, _)| page.clone()).collect();
        let refreshes: JoinSet<_> =
            pages.into_iter().map(|page| async move { page.refresh(limit).await }).collect();
        refreshes.join_all().await;
    }

    /// Changes whenever the mirrored tools may have.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    fn follow(&self, index: usize, page: &Page) {
        let (mut state, mut known) = (lock(&self.state), page.current_tools());
        state.pages[index] = Some((page.clone(), known.clone()));
        let (page, changes) = (page.clone(), self.changes.clone());
        state.tasks.spawn(async move {
            while !page.is_closed() {
                let mut latest = tokio::select! {
                    tools = page.tools_other_than(&known) => tools,
                    () = page.closed() => Tools::default(),
                };
                let burst = async {
                    while let Ok(tools) = tokio::time::timeout(BURST, page.tools_other_than(&latest)).await {
                        latest = tools;
                    }
                };
                let _ = tokio::time::timeout(LONGEST_BURST, burst).await;
                // A client may have listed in mid-burst, so even a burst that changed nothing is announced.
                known = latest;
                changes.send_replace(());
            }
        });
    }

    /// Mirrors a named page again after the agent has opened it anew.
    pub fn replace_if_closed(&self, index: usize, page: &Page) {
        if lock(&self.state)
            .pages
            .get(index)
            .is_some_and(|slot| slot.as_ref().is_none_or(|(earlier, _)| earlier.is_closed()))
        {
            self.follow(index, page);
            self.changes.send_replace(());
        }
    }

    /// The named page that was last at `url` and has closed. A local folder's address closes with it.
    pub fn last_at(&self, url: &str) -> Option<usize> {
        lock(&self.state)
            .pages
            .iter()
            .position(|page| page.as_ref().is_some_and(|(page, _)| page.is_closed() && page.url() == url))
    }

    pub fn first_tools(&self, handle: &str) -> Option<Tools> {
        lock(&self.state)
            .pages
            .iter()
            .flatten()
            .find(|(page, _)| page.handle() == handle)
            .map(|(_, tools)| tools.clone())
    }

    pub fn take_failures(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.state).failures)
    }

    pub fn definitions(&self) -> Vec<rmcp::model::Tool> {
        let State { pages, names, .. } = &mut *lock(&self.state);
        let share = MOST_MIRRORED.div_ceil(pages.len().max(1));
        let mut definitions = Vec::new();
        for (index, (page, _)) in
            pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.as_ref()?)))
        {
            for tool in page.current_tools().iter().take(share.min(MOST_MIRRORED - definitions.len())) {
                let entry = names.entry(index, &tool.name);
                let definition = definition::of(tool, entry.name.clone(), page.may_ask(tool));
                entry.is_promised = definition.output_schema.is_some();
                definitions.push(definition);
            }
        }
        names.make_room(definitions.iter().map(|definition| &*definition.name));
        definitions
    }

    pub fn find(&self, name: &str) -> Option<Mirrored> {
        if lock(&self.state).names.find(name).is_none() {
            self.definitions();
        }
        let state = lock(&self.state);
        let (index, tool, is_promised) = state.names.find(name)?;
        Some(Mirrored { page: state.pages[index].as_ref()?.0.clone(), tool: tool.to_owned(), is_promised })
    }
}
