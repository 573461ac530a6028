//! What can be done with a tab, whichever protocol does it.

use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::BoxFuture;
use serde_json::Value;
use toolpage_core::permissions::Container;

use crate::{Error, FrameId, Listener};

/// The answer to a command that has been sent already, so dropping it undoes nothing.
pub type Sent<T> = BoxFuture<'static, Result<T, Error>>;

/// One browser tab. Cloning gives another handle to the same tab.
pub type Tab = Arc<dyn TabControl>;

/// The commands of a [`Tab`].
pub trait TabControl: Send + Sync {
    /// The top frame.
    fn frame(&self) -> &FrameId;

    /// Sets the tab up and lets it run. Await the result before navigating.
    fn start(&self, listener: Listener) -> Sent<()>;

    /// Starts a navigation, whose course arrives as events. Fails only if the browser will not try.
    fn navigate(&self, url: &str) -> Sent<()>;

    /// Loads the page again, likewise.
    fn reload(&self) -> Sent<()>;

    /// What its window shows, as a JPEG.
    fn picture(&self) -> Sent<Vec<u8>>;

    /// Leaves the current page as the only one to go back to, without the blank one that the tab began with.
    fn forget_history(&self);

    /// Gives up a navigation that is under way. Until it ends, the browser may hold back every call into the page.
    fn stop_loading(&self);

    /// Calls a method of the preloaded script, and gives the string that it resolves to.
    /// The arguments travel as data, never as source text.
    fn invoke(&self, realm: &Realm, method: &'static str, arguments: Vec<Value>) -> Sent<String>;

    /// Ends the script that is running in the realm's process, such as an endless loop. `None` if the browser cannot.
    fn interrupt(&self, realm: &Realm) -> Option<Sent<()>>;

    /// Whether Permissions Policy gives the realm's frame a feature, or `None` if the browser has no such feature.
    fn permits(&self, realm: &Realm, feature: &'static str) -> Sent<Option<bool>>;

    /// The element in `parent` that holds `frame`.
    fn container(&self, parent: &Realm, frame: &FrameId) -> Sent<Container>;

    /// Closes the open dialog: with `None` as Cancel, or else as OK with that text for a prompt.
    fn answer_dialog(&self, answer: Option<&str>);

    /// Closes the tab.
    fn close(&self);

    /// Stops watching the tab, and leaves it open.
    fn release(&self);
}

/// A screenshot, as both protocols give it.
#[derive(serde::Deserialize)]
pub(crate) struct Picture {
    data: String,
}

impl Picture {
    /// Out of 100.
    pub const QUALITY: u8 = 85;

    pub fn bytes(self) -> Result<Vec<u8>, Error> {
        BASE64_STANDARD.decode(self.data).map_err(|error| Error::script(&error.to_string()))
    }
}

impl fmt::Debug for dyn TabControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tab").field(self.frame()).finish()
    }
}

/// The world in which one document's scripts run. A command meant for it never reaches a later one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Realm(pub(crate) Arc<RealmName>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RealmName {
    pub unique_id: String,
    pub session: Arc<str>,
    pub frame: FrameId,
}

impl Realm {
    pub(crate) fn new(session: Arc<str>, frame: FrameId, unique_id: String) -> Self {
        Self(Arc::new(RealmName { unique_id, session, frame }))
    }

    /// The frame that it belongs to.
    pub fn frame(&self) -> &FrameId {
        &self.0.frame
    }
}

/// A request that waits to be let through.
pub struct Gate(Box<dyn FnOnce(Passage) + Send>);

/// What becomes of a held request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    /// It is sent.
    Open,
    /// It is dropped, and its frame keeps the document that it has.
    Cancelled,
    /// It is dropped, and its frame loads an error page.
    Blocked,
}

impl Gate {
    pub(crate) fn new(decide: impl FnOnce(Passage) + Send + 'static) -> Self {
        Self(Box::new(decide))
    }

    /// Lets the request through, or does not.
    pub fn decide(self, passage: Passage) {
        self.0(passage);
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Gate")
    }
}
