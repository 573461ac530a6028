//! One viewer's stream. An update is made only when the last has been taken, so a slow viewer costs no memory.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, stream};
use serde_json::{Map, Value, json};

use crate::Shared;

/// Changes that come within this long of an update share the next one.
const PACE: Duration = Duration::from_millis(30);
/// An update takes no more calls once it has this much of them.
const BATCH_BYTES: usize = 256 << 10;

/// The revisions that a viewer has been sent.
struct Viewer {
    shared: Arc<Shared>,
    pages: Option<u64>,
    calls: u64,
    chat: Option<u64>,
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.shared.board.viewers.send_modify(|viewers| *viewers -= 1);
    }
}

impl Viewer {
    /// As `Update` in `api.ts`, unless nothing has changed.
    fn update(&mut self) -> Option<String> {
        let (state, settings) = (self.shared.board.read(), &self.shared.settings);
        let mut members = Vec::new();
        let mut add = |name: &str, text: String| members.push(format!("\"{name}\":{text}"));
        let known = self.pages.replace(state.pages_revision);
        if known.is_none() {
            let session = json!({
                "command": if settings.page.is_none() { "mcp" } else { "inspect" },
                "version": env!("CARGO_PKG_VERSION"),
                "model": settings.model.as_ref().map(|model| model.name().to_string()),
            });
            add("session", session.to_string());
        }
        if known != self.pages {
            let changed = state.pages.iter().filter(|shown| shown.tools_revision > known.unwrap_or(0));
            let tools: Map<_, _> =
                changed.map(|shown| (shown.page.handle().to_owned(), shown.describe_tools())).collect();
            add(
                "pages",
                Value::from_iter(state.pages.iter().filter_map(|shown| shown.describe())).to_string(),
            );
            add("tools", Value::Object(tools).to_string());
        }
        let mut calls = String::new();
        for (revision, id, record) in state.timeline.since(self.calls) {
            calls += &format!("{}{}", if calls.is_empty() { "" } else { "," }, record.describe(id, false));
            self.calls = revision;
            if calls.len() > BATCH_BYTES {
                break;
            }
        }
        if !calls.is_empty() {
            add("calls", format!("[{calls}]"));
            add("oldest", state.timeline.oldest().to_string());
        }
        if self.chat.replace(state.transcript.revision) != self.chat {
            add("chat", json!(state.transcript).to_string());
        }
        (!members.is_empty()).then(|| format!("{{{}}}\n", members.join(",")))
    }

    async fn next(&mut self) -> String {
        let board = self.shared.board.clone();
        let is_behind = self.pages.is_none() || self.calls < board.read().timeline.revision();
        // Even a long history lets the host's own work through.
        tokio::time::sleep(if is_behind { Duration::from_millis(1) } else { PACE }).await;
        let mut changes = board.changes.subscribe();
        loop {
            if let Some(line) = self.update() {
                return line;
            }
            let _ = changes.changed().await;
        }
    }
}

pub(crate) fn stream(shared: Arc<Shared>) -> impl Stream<Item = String> {
    shared.board.viewers.send_modify(|viewers| *viewers += 1);
    let viewer = Viewer { shared, pages: None, calls: 0, chat: None };
    stream::unfold(viewer, |mut viewer| async { Some((viewer.next().await, viewer)) })
}
