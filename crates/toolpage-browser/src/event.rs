//! What a tab reports, in terms that do not depend on the protocol.

use std::net::IpAddr;
use std::sync::Arc;

use crate::{Gate, Realm, Tab};

/// The error of a request that was called off, in Chromium's words. Firefox's are translated.
pub const ABORTED: &str = "net::ERR_ABORTED";

/// The browser's name for a frame.
pub type FrameId = Arc<str>;

/// Receives a tab's events. It is called in order, before any later reply is delivered, so it must not block.
pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// Something that happened in a tab. No field is under the control of page scripts unless it says so.
#[derive(Debug)]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Event {
    /// A subframe was added.
    FrameAdded { frame: FrameId, parent: FrameId },
    /// A frame already had this address when we attached.
    FrameFound { frame: FrameId, url: String },
    /// A subframe was removed.
    FrameRemoved { frame: FrameId },
    /// The page wants to navigate. This comes before the reply to the script that asked.
    NavigationRequested { frame: FrameId, by_form: bool },
    /// The browser has taken up a navigation to another document.
    NavigationStarted { frame: FrameId, id: String, url: String },
    /// The frame has a new document. `failed` means that it is the browser's error page for `url`.
    Committed { frame: FrameId, id: String, url: String, failed: bool },
    /// The address changed while the document stayed.
    AddressChanged { frame: FrameId, url: String },
    /// The frame's document has loaded. With `is_idle`, the frame is not navigating either.
    LoadingStopped { frame: FrameId, is_idle: bool },
    /// A document's scripts have a world to run in, and the preloaded script is in it.
    RealmCreated { realm: Realm, origin: String },
    /// That world has ended.
    RealmGone { realm: Realm },
    /// The preloaded script sent `text`. The page may have tampered with it.
    Message { realm: Realm, text: String },
    /// A request waits, unsent, for a decision.
    RequestHeld { frame: FrameId, url: String, is_document: bool, gate: Gate },
    /// A request was sent, or redirected. A document's request has its navigation's id.
    Request { frame: Option<FrameId>, id: String, kind: RequestKind, url: String, is_write: bool },
    /// A request's headers have been answered.
    Response { id: String, status: u16, media_type: String, server: Option<IpAddr>, headers: Headers },
    /// A request has ended, with the network's error if it failed.
    RequestEnded { id: String, error: Option<String> },
    /// The page has a channel that can wake it at any time, such as a WebSocket or a worker.
    ChannelOpened,
    /// The page is paused at a dialog, whose words are its own.
    DialogOpened { kind: DialogKind, message: String, default: String },
    /// The dialog has been answered.
    DialogClosed { accepted: bool },
    /// The page wants a new tab. This comes before the reply to the script that asked.
    PopupRequested,
    /// A tab that the page opened, which waits for [`start`](crate::TabControl::start).
    Popup { tab: Tab },
    /// A script logged an error, or threw one that nothing caught. The words are the page's.
    Erred { text: String, is_uncaught: bool },
    /// The tab's renderer has died.
    Crashed,
    /// The tab or the browser has closed. This is the last event.
    Closed { with_browser: bool },
}

/// What a request is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    /// A frame's document.
    Document,
    /// A script.
    Script,
    /// `fetch()` or a beacon.
    Fetch,
    /// `XMLHttpRequest`.
    Xhr,
}

/// Which dialog a page shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    /// `alert()`.
    Alert,
    /// `confirm()`.
    Confirm,
    /// `prompt()`.
    Prompt,
    /// The question whether to leave the page.
    BeforeUnload,
}

/// The response headers that bear on a document's tools. Repeated ones are joined with commas.
#[derive(Debug, Clone, Default)]
pub struct Headers {
    /// `Permissions-Policy`.
    pub permissions: Option<String>,
    /// `Content-Security-Policy`.
    pub security_policy: Option<String>,
    /// `Origin-Trial`.
    pub origin_trial: Option<String>,
    /// `Link`.
    pub link: Option<String>,
}

impl FromIterator<(String, String)> for Headers {
    fn from_iter<All: IntoIterator<Item = (String, String)>>(all: All) -> Self {
        let mut headers = Self::default();
        for (mut name, value) in all {
            name.make_ascii_lowercase();
            let slot = match &*name {
                "permissions-policy" => &mut headers.permissions,
                "content-security-policy" => &mut headers.security_policy,
                "origin-trial" => &mut headers.origin_trial,
                "link" => &mut headers.link,
                _ => continue,
            };
            let value = value.replace('\n', ", ");
            *slot = Some(slot.take().map(|earlier| earlier + ", ").unwrap_or_default() + &value);
        }
        headers
    }
}
