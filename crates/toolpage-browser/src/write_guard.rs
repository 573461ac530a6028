//! Noting a browser's write requests, and keeping them from being sent.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use toolpage_core::text::clip;

use crate::lock;

const MOST_WRITES: usize = 100;
const LONGEST_ADDRESS: usize = 300;
/// The method of a request that stands for a worker's WebSocket message, and is never sent.
const SOCKET_MESSAGE: &str = "WEBSOCKET";

/// OPTIONS is a preflight, which only asks. The write that it is for follows as a request of its own.
pub(crate) fn is_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

/// Runs first in a worker. The browser cannot hold a socket's messages, and a worker cannot learn in time that the
/// guard has closed, so it sends none at all and shows the guard a request instead.
pub(crate) fn worker_script() -> String {
    format!(
        "delete self.WebSocketStream; WebSocket.prototype.send = function () {{ \
         fetch(origin + new URL(this.url).pathname, {{ method: '{SOCKET_MESSAGE}' }}).catch(() => {{}}) }}"
    )
}

/// Sees each request before it is sent. Cloning gives another handle to the same guard.
#[derive(Debug, Clone, Default)]
pub struct WriteGuard(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    is_closed: bool,
    writes: BTreeSet<Write>,
}

/// A request whose method is not a safe one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Write {
    /// Such as `POST`.
    pub method: String,
    /// Its address, without the query.
    pub url: String,
}

impl WriteGuard {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    /// Blocks every write from now on. There is no way back, since a page may keep one to try again.
    pub fn close(&self) {
        self.state().is_closed = true;
    }

    /// The writes since this was last asked, sent or not.
    pub fn take(&self) -> BTreeSet<Write> {
        std::mem::take(&mut self.state().writes)
    }

    pub(crate) fn admits(&self, method: &str, url: &str) -> bool {
        if !is_write(method) {
            return true;
        }
        let mut state = self.state();
        if state.writes.len() < MOST_WRITES {
            let url = clip(url.split(['?', '#']).next().unwrap_or_default(), LONGEST_ADDRESS).into_owned();
            state.writes.insert(Write { method: clip(method, 20).into_owned(), url });
        }
        !state.is_closed && method != SOCKET_MESSAGE
    }
}
