//! Pages by handle, and the one path that every call takes: validation, approval, deadline and verdict.
//!
//! Nothing here knows a browser protocol or MCP. Every interface goes through [`Page::start`].

mod bridge;
mod browsers;
mod call;
mod discover;
mod error;
mod fetch;
mod home;
mod host;
mod log;
mod options;
mod page;
pub mod serving;
mod site;
mod target;
mod tour;
mod watcher;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use bridge::polyfill;
pub use call::{Call, Input};
pub use discover::{Breakage, Discovery, FoundBy, FoundManifest, Location};
pub use error::{Error, LoadFailure};
pub use fetch::{FetchError, FetchFailure};
pub use home::Home;
pub use host::{Callers, Host};
pub use options::{Approval, CallOptions, Handles, Options, RuntimeChoice, Timing};
pub use page::{AuditStep, FrameAudit, News, Outline, Page};
pub use serving::embedded::EmbeddedSite;
pub use site::ManifestError;
pub use target::Target;
pub use toolpage_browser::{
    Browser, Error as BrowserError, Headers, Installed, Launch, Write, WriteGuard, installed, is_root,
    random_name,
};
pub use tour::{Tour, Unread};
pub use watcher::{Conclusion, Watcher};

/// Locks a mutex whose data is valid at every step, so that a panic elsewhere need not spread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
