//! The scripts and fetches that a page waits for, told apart from its polling and its streams.

use std::collections::HashMap;

use tokio::time::Instant;
use toolpage_browser::{FrameId, RequestKind};

/// A path that is asked for more often than this, with no change in the tools, is being polled.
const REQUESTS_PER_PATH: u8 = 4;
const MOST_TRACKED: usize = 2_000;
const LONGEST_PATH: usize = 512;

#[derive(Default)]
pub(crate) struct Requests {
    open: HashMap<String, Request>,
    repeats: HashMap<String, u8>,
    /// A socket, event stream or worker can wake the page at any time.
    pub has_channel: bool,
}

pub(crate) struct Request {
    pub frame: FrameId,
    pub kind: RequestKind,
    pub since: Instant,
    /// The page is likely to be waiting for it before it goes on setting up.
    pub awaited: bool,
    pub is_unanswered_write: bool,
}

impl Requests {
    /// Returns whether the request is one to wait for.
    pub fn start(
        &mut self,
        id: String,
        frame: FrameId,
        kind: RequestKind,
        url: &str,
        is_write: bool,
    ) -> bool {
        if self.open.len() >= MOST_TRACKED || self.open.contains_key(&id) {
            return false;
        }
        let path: String = url.chars().take_while(|c| *c != '?').take(LONGEST_PATH).collect();
        let awaited = self.repeats.len() < MOST_TRACKED && {
            let count = self.repeats.entry(path).or_default();
            *count = count.saturating_add(1);
            *count <= REQUESTS_PER_PATH
        };
        self.open.insert(
            id,
            Request { frame, kind, since: Instant::now(), awaited, is_unanswered_write: is_write },
        );
        awaited
    }

    pub fn answer(&mut self, id: &str, media_type: &str) {
        let is_stream =
            ["event-stream", "ndjson", "x-mixed-replace"].iter().any(|kind| media_type.ends_with(kind));
        // The bridge sees whether a fetched body is read whole or as a stream.
        if let Some(request) = self.open.get_mut(id) {
            request.awaited &= !is_stream && request.kind != RequestKind::Fetch;
            request.is_unanswered_write = false;
        }
    }

    pub fn end(&mut self, id: &str) {
        self.open.remove(id);
    }

    pub fn forget_frame(&mut self, frame: &FrameId) {
        self.open.retain(|_, request| request.frame != *frame);
    }

    pub fn forget_repeats(&mut self) {
        self.repeats.clear();
    }

    pub fn open(&self) -> impl Iterator<Item = &Request> {
        self.open.values()
    }
}
