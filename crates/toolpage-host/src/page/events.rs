//! What a page does about each event from its tab.

use toolpage_browser::{Event, Realm, RequestKind};
use toolpage_core::address::is_link_local_ip;
use toolpage_core::json::parse_lossy;
use toolpage_core::{Runtime, limits};

use super::guard::guard;
use super::{Page, State};
use crate::bridge::{Message, Pieces};

const TAB_CLOSED: &str = "the page's tab closed";

impl Page {
    pub(crate) fn closed_itself(&self) -> bool {
        self.state().gone == Some(TAB_CLOSED)
    }

    pub(super) fn handle_event(&self, event: Event) {
        match event {
            Event::Crashed => self.end("the page crashed"),
            Event::Closed { with_browser: true } => self.end("the browser ended"),
            Event::Closed { with_browser: false } => self.end(TAB_CLOSED),
            Event::Erred { text, is_uncaught } => {
                if let Some(watcher) =
                    self.0.surroundings.calls.upgrade().and_then(|calls| calls.watcher.clone())
                {
                    watcher.page_erred(self, &text, is_uncaught);
                }
            }
            Event::Popup { tab } => self.hold_popup(tab),
            Event::Response { id, server: Some(server), .. }
                if is_link_local_ip(server) && self.state().is_navigation(&id) =>
            {
                self.end(
                    "the page was closed because its name led to a link-local address, which is refused",
                );
            }
            Event::Message { ref realm, ref text } if let Some((number, piece)) = Pieces::read(text) => {
                self.change_quietly(|state| state.take_piece(realm, number, piece));
            }
            event => self.change(|state| self.apply(state, event)),
        }
    }

    fn apply(&self, state: &mut State, event: Event) {
        match event {
            _ if state.gone.is_some() => {}
            Event::FrameAdded { frame, parent } => state.add_frame(frame, parent),
            Event::FrameFound { frame, url } => {
                if let Some(frame) = state
                    .frames
                    .get_mut(&frame)
                    .filter(|frame| frame.document == 0 && url.contains(':') && url != ":")
                {
                    frame.set_address(url);
                }
            }
            Event::FrameRemoved { frame } => state.remove_frame(&frame),
            Event::NavigationRequested { frame, by_form } => state.request_navigation(&frame, by_form),
            Event::NavigationStarted { frame, id, url } => drop(state.start_navigation(&frame, id, url)),
            Event::Committed { frame, id, url, failed } => {
                state.commit(&frame, id, url, failed);
                // A realm that outlives a commit belongs to a reused window or a restored page.
                if let Some(realm) = state.frames.get(&frame).and_then(|frame| frame.realm.clone()) {
                    self.greet(state, realm);
                }
            }
            Event::AddressChanged { frame, url } => {
                let sequence = state.next_sequence();
                if let Some(frame) = state.frames.get_mut(&frame) {
                    (frame.url, frame.moved) = (url, sequence);
                    frame.navigation.take_if(|navigation| navigation.expires().is_some());
                }
            }
            Event::LoadingStopped { frame, is_idle } => state.stop_loading(&frame, is_idle),
            Event::RealmCreated { realm, origin } => {
                if let Some(frame) = state.frames.get_mut(realm.frame()) {
                    frame.displaced = frame.realm.take().map(|earlier| (earlier, frame.origin.clone()));
                }
                if let Some(frame) = state.set_realm(realm.frame(), Some(realm.clone())) {
                    // The blank page that a tab begins with is about to be replaced.
                    let is_start =
                        frame.parent.is_none() && frame.document == 0 && frame.url == "about:blank";
                    (frame.origin, frame.permitted) = (origin, is_start.then_some(false));
                    if !is_start {
                        self.ask_permission(state, realm);
                    }
                }
            }
            Event::RealmGone { realm } => self.lose_realm(state, &realm),
            Event::Message { realm, text } if state.frame_of(&realm).is_some() => match parse_lossy(&text) {
                Ok(Message::Tools(report)) => state.take_report(realm.frame(), report),
                Ok(Message::Navigates(number)) => state.claim(realm.frame(), number),
                Ok(Message::OpensDialog(number)) => state.dialog_claim = Some(number),
                Ok(Message::Stays(number)) => {
                    state.open_claim = state.open_claim.filter(|claim| *claim != number)
                }
                Ok(Message::Polyfilled) => state.runtime = Runtime::Polyfill,
                Ok(Message::OlderShape(shape)) => {
                    if let Some(frame) = state.frame_of(&realm) {
                        frame.tools.note_shape(shape);
                    }
                }
                Err(_) => {}
            },
            Event::RequestHeld { frame, url, is_document, gate } => {
                guard(state, &frame, &url, is_document, gate)
            }
            Event::Request { frame: Some(frame), id, kind: RequestKind::Document, url, is_write } => {
                if let Some(navigation) = state.start_navigation(&frame, id, url) {
                    navigation.posted |= is_write;
                    navigation.requests += 1;
                }
            }
            Event::Request { frame: Some(frame), id, kind, url, is_write } => {
                state.activity += u64::from(state.requests.start(id, frame, kind, &url, is_write));
            }
            Event::Response { id, status, media_type, headers, .. } => match state.navigation_by_id(&id) {
                Some(navigation) => (navigation.status, navigation.headers) = (Some(status), headers),
                None => state.requests.answer(&id, &media_type),
            },
            Event::RequestEnded { id, error } => match state.navigation_by_id(&id) {
                Some(navigation) => navigation.end_request(error),
                None => state.requests.end(&id),
            },
            Event::ChannelOpened => state.requests.has_channel = true,
            Event::DialogOpened { kind, message, default } => {
                self.meet_dialog(state, kind, &message, &default)
            }
            Event::DialogClosed { accepted } => (state.dialog, state.dialog_accepted) = (None, accepted),
            Event::PopupRequested => {
                (state.popup_requested, state.open_claim) = (state.next_sequence(), None)
            }
            _ => {}
        }
    }

    fn lose_realm(&self, state: &mut State, realm: &Realm) {
        let Some(frame) = state.frames.get_mut(realm.frame()) else { return };
        frame.displaced.take_if(|(displaced, _)| displaced == realm);
        if frame.realm.as_ref() != Some(realm) {
            return;
        }
        let (earlier, origin) = frame.displaced.take().unzip();
        frame.origin = origin.unwrap_or_else(|| frame.origin.clone());
        state.set_realm(realm.frame(), earlier.clone());
        earlier.into_iter().for_each(|earlier| self.greet(state, earlier));
    }

    fn greet(&self, state: &State, realm: Realm) {
        drop(self.tab().invoke(&realm, "reintroduce", Vec::new()));
        self.ask_permission(state, realm);
    }

    fn hold_popup(&self, tab: toolpage_browser::Tab) {
        if !self.is_ours() && self.state().running.is_empty() {
            return tab.release();
        }
        let (popup, _ready) = Page::attach(tab, self.0.surroundings.clone(), self.is_ours());
        popup.change(|state| state.request_navigation(&state.top.clone(), false));
        let oldest = self.change(|state| {
            state.popups.retain(|(_, earlier)| !earlier.is_closed());
            let sequence = state.next_sequence();
            state.popups.push((sequence, popup));
            (state.popups.len() > limits::POPUPS_PER_PAGE).then(|| state.popups.remove(0))
        });
        oldest.into_iter().for_each(|(_, popup)| popup.close());
    }
}
