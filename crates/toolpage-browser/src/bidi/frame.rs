//! One frame's navigations, pieced together from BiDi's events.

use serde_json::Value;

use super::text;
use crate::event::ABORTED;
use crate::{Event, FrameId};

#[derive(Default)]
pub(super) struct Frame {
    pub top: FrameId,
    /// The latest navigation to start, and where it is going.
    navigation: String,
    url: String,
    /// The network failed it, so an error page is on its way.
    has_failed: bool,
    committed: String,
}

impl Frame {
    pub fn under(top: FrameId) -> Self {
        Self { top, ..Self::default() }
    }

    pub fn has_navigated(&self) -> bool {
        !self.navigation.is_empty()
    }

    /// Takes a network event, and the `events` that it stands for.
    pub fn note_request(&mut self, params: &Value, events: &[Event]) {
        if params["navigation"] == self.navigation {
            self.url = text(&params["request"]["url"]);
            self.has_failed =
                events.iter().any(|event| matches!(event, Event::RequestEnded { error: Some(_), .. }));
        }
    }

    pub fn navigation_event(&mut self, name: &str, params: &Value, frame: FrameId) -> Option<Event> {
        let (id, url) = (text(&params["navigation"]), text(&params["url"]));
        let is_error_page = ["about:neterror", "about:certerror", "about:blocked", "about:httpsonlyerror"]
            .iter()
            .any(|page| url.starts_with(page));
        Some(match name {
            "navigationStarted" => {
                (self.navigation, self.url, self.has_failed) = (id.clone(), url.clone(), false);
                Event::NavigationStarted { frame, id, url }
            }
            // After a crash, Firefox puts a page of its own in place of the last one, as the same navigation.
            "navigationCommitted"
                if frame == self.top && (id == self.committed || url.starts_with("about:tabcrashed")) =>
            {
                Event::Crashed
            }
            "navigationCommitted" => {
                self.committed.clone_from(&id);
                Event::Committed {
                    frame,
                    id,
                    url: if is_error_page { self.url.clone() } else { url },
                    failed: is_error_page,
                }
            }
            "navigationFailed" | "navigationAborted" | "downloadWillBegin"
                if !(self.has_failed && id == self.navigation) =>
            {
                Event::RequestEnded { id, error: Some(ABORTED.to_owned()) }
            }
            "fragmentNavigated" | "historyUpdated" => Event::AddressChanged { frame, url },
            // An error page has no load event.
            "load" | "domContentLoaded" if name == "load" || is_error_page => {
                Event::LoadingStopped { frame, is_idle: false }
            }
            _ => return None,
        })
    }
}
