//! Finds, starts and drives a browser. This is the only crate that knows a browser protocol.
//!
//! A [`Browser`] gives [`Tab`]s, and a tab reports [`Event`]s in the browser's order. Nothing here knows
//! what a tool is: the caller supplies the script that every frame runs first, and calls into it.

mod cdp;
mod error;
mod event;
mod launch;

pub use cdp::{Browser, Context, Gate, Realm, Tab};
pub use error::Error;
pub use event::{DialogKind, Event, FrameId, Listener, RequestKind};
pub use launch::{Installed, Launch, installed, is_root};

/// What every tab is set up with before it loads anything.
#[derive(Debug, Clone, Default)]
pub struct TabSetup {
    /// A JavaScript function expression that runs in each frame before the page's scripts. It receives
    /// a function that sends a string as [`Event::Message`], and returns what [`Tab::invoke`] calls into.
    pub preload: String,
    /// Keeps service workers from answering a navigation before it has passed an [`Event::RequestHeld`].
    pub bypasses_service_workers: bool,
}
