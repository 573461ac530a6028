//! Waiting until a page has stopped working towards more tools, judged from events.

use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use toolpage_browser::RequestKind;

use super::{Frame, Page, State};
use crate::bridge::milliseconds;

/// An unanswered request cannot be told from a long poll. Once a page has tools, it is waited for this long.
const LONG_POLL: Duration = Duration::from_secs(2);
/// Even `--wait 0` lets a page that is ready report its tools.
const SHORTEST_WAIT: Duration = Duration::from_millis(250);

/// One wait for a page to settle.
pub(crate) struct Settling<'a> {
    pub wait: Duration,
    /// The end of the wait, however often the page starts over.
    pub limit: Instant,
    /// A tool that the caller needs. Without one, any tool will do.
    pub wanted: Option<&'a str>,
    /// False where a page with no tools is no surprise, and so gets no longer than one that has some.
    pub expects_tools: bool,
}

impl Settling<'_> {
    fn lacks_tool(&self, state: &State) -> bool {
        let catalog = state.catalog();
        self.expects_tools
            && self.wanted.map_or(catalog.tools.is_empty(), |name| !catalog.by_name.contains_key(name))
    }

    /// Until when anything at all may still bring the missing tool.
    fn patience(&self, state: &State) -> Option<Instant> {
        Some(state.stirred + self.wait).filter(|end| Instant::now() < *end && self.lacks_tool(state))
    }

    /// Until when, at most, the page waits for the network. `None` if it does not.
    fn busy_until(&self, state: &State) -> Option<Instant> {
        let wait = self.wait.max(SHORTEST_WAIT);
        let has_tools = !self.lacks_tool(state);
        let doubtful = if has_tools { wait.min(LONG_POLL) } else { wait };
        let matters = |frame: &&Frame| frame.permitted != Some(false) || frame.parent.is_none();
        let frames = state.frames.values().flat_map(|frame| {
            let navigation = frame.navigation.as_ref().filter(|navigation| navigation.is_under_way());
            // Once the top document is here, only a picture or a frame can still be holding up its load.
            let is_awaited = frame.parent.is_none()
                && frame.navigation.as_ref().is_none_or(|navigation| !navigation.received);
            let allowance = if is_awaited { wait } else { doubtful };
            let navigating =
                navigation.map(|navigation| navigation.expires().unwrap_or(navigation.since + allowance));
            let undecided = frame.realm.is_some() && frame.permitted.is_none();
            let loading =
                (undecided || (frame.loading && matters(&frame))).then_some(frame.committed + allowance);
            navigating.into_iter().chain(loading)
        });
        let open = state
            .requests
            .open()
            .filter(|request| state.frames.get(&request.frame).filter(matters).is_some());
        let requests = open.filter_map(|request| match request.kind {
            _ if !request.awaited => self.patience(state),
            RequestKind::Script => Some(request.since + wait),
            _ => Some(request.since + doubtful),
        });
        let channels = self.patience(state).filter(|_| state.requests.has_channel);
        frames.chain(requests).chain(channels).filter(|end| Instant::now() < *end).min()
    }
}

impl Page {
    /// Returns whether the page settled, as opposed to running out of time.
    pub(crate) async fn settle(&self, settling: &Settling<'_>) -> bool {
        let began = Instant::now();
        let mut changes = self.0.state.subscribe();
        let settled = loop {
            let (deadline, busy_until, patience, activity) = {
                let state = changes.borrow_and_update();
                if state.gone.is_some() || state.dialog.is_some() {
                    return false;
                }
                let deadline = began.max(state.top().committed) + settling.wait.max(SHORTEST_WAIT);
                (
                    deadline.min(settling.limit),
                    settling.busy_until(&state),
                    settling.patience(&state),
                    state.activity,
                )
            };
            if Instant::now() >= deadline {
                break false;
            }
            if let Some(end) = busy_until {
                let _ = tokio::time::timeout_at(end.min(deadline), changes.changed()).await;
                continue;
            }
            let overtaken = |state: &State| {
                let found = patience.is_some() && !settling.lacks_tool(state);
                (found || state.activity != activity || state.gone.is_some()).then_some(())
            };
            tokio::select! {
                biased;
                () = self.until(overtaken) => {}
                () = self.settle_frames(patience.unwrap_or(deadline), patience.is_some()) => {
                    if settling.busy_until(&self.state()).is_none() {
                        break true;
                    }
                }
                () = sleep_until(deadline) => {}
            }
        };
        self.change_quietly(|state| state.settled = Some(state.top().document));
        settled
    }

    /// Waits, for at most `wait`, until the page's writes and its calls' requests have been answered.
    /// Closing it sooner could lose what a tool sent without waiting for the answer.
    pub async fn finish_requests(&self, wait: Duration) {
        let is_answered = |state: &State| {
            (state.gone.is_some() || state.requests.open().all(|request| !request.is_unanswered_write))
                .then_some(())
        };
        let in_page = self
            .state()
            .top()
            .realm
            .as_ref()
            .map(|realm| self.tab().invoke(realm, "finishRequests", vec![milliseconds(wait)]));
        let both = async {
            if let Some(in_page) = in_page {
                let _ = in_page.await;
            }
            self.until(is_answered).await;
        };
        let _ = tokio::time::timeout(wait, both).await;
    }

    /// Asks each frame's bridge to wait for the work that only it can see.
    async fn settle_frames(&self, deadline: Instant, is_patient: bool) {
        let budget = milliseconds(deadline.saturating_duration_since(Instant::now()));
        let ask = |realm| self.tab().invoke(realm, "settle", vec![budget.clone(), is_patient.into()]);
        let answers: JoinSet<_> = {
            let state = self.state();
            let frames =
                state.frames.values().filter(|frame| frame.permitted == Some(true) || frame.parent.is_none());
            frames.filter_map(|frame| frame.realm.as_ref()).map(ask).collect()
        };
        answers.join_all().await;
    }
}
