//! Finds, starts and drives a browser. This is the only crate that knows a browser protocol.
//!
//! A [`Browser`] gives [`Tab`]s, and a tab reports [`Event`]s in the browser's order. Nothing here knows
//! what a tool is: the caller supplies the script that every frame runs first, and calls into it.

mod bidi;
mod browser;
mod cdp;
mod error;
mod event;
pub mod http;
mod launch;
mod link;
mod socket;
mod tab;
mod write_guard;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use browser::{Browser, Context};
pub use error::Error;
pub use event::{ABORTED, DialogKind, Event, FrameId, Headers, Listener, RequestKind};
pub use launch::{Installed, Launch, installed, is_root};
pub use tab::{Gate, Passage, Realm, Sent, Tab, TabControl};
pub use write_guard::{Write, WriteGuard};

/// What every tab is set up with before it loads anything.
#[derive(Debug, Clone, Default)]
pub struct TabSetup {
    /// A JavaScript function expression that runs in each frame before the page's scripts. It receives
    /// a function that sends a string as [`Event::Message`], and returns what [`TabControl::invoke`] calls into.
    pub preload: String,
    /// Keeps service workers from answering a navigation before it has passed an [`Event::RequestHeld`].
    pub bypasses_service_workers: bool,
    /// Sees every request of the whole browser, so it is only for one that nobody else uses.
    pub write_guard: Option<WriteGuard>,
    /// Gives [`Event::Erred`], at the cost of reading all that a page logs.
    pub reports_errors: bool,
    /// Requests of every kind to this port give an [`Event::RequestHeld`].
    pub held_port: Option<u16>,
}

/// `length` letters and digits that nobody can guess, at five bits each.
pub fn random_name(length: usize) -> String {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    toolpage_core::names::base32(&bytes)
}

/// A JavaScript name that a page cannot guess.
fn secret_name() -> String {
    format!("_{}", random_name(20))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
