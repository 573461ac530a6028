//! What a page does about each event from its tab.

use toolpage_browser::{DialogKind, Event, FrameId, Gate, Passage, Realm, RequestKind};
use toolpage_core::address::{AddressError, is_link_local_ip, origin_of};
use toolpage_core::json::parse_lossy;
use toolpage_core::limits;
use toolpage_core::text::{clip, quote};
use toolpage_core::{QuestionKind, Runtime};
use url::Url;

use super::Page;
use super::navigation::{Navigation, Stage};
use super::state::{Dialog, Running, State};
use crate::bridge::Message;

const LONGEST_DIALOG: usize = 2_000;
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
                if is_link_local_ip(server) && self.is_navigation(&id) =>
            {
                self.end(
                    "the page was closed because its name led to a link-local address, which is refused",
                );
            }
            event => self.change(|state| self.apply(state, event)),
        }
    }

    fn is_navigation(&self, id: &str) -> bool {
        self.state()
            .frames
            .values()
            .any(|frame| frame.navigation.as_ref().is_some_and(|navigation| navigation.id == id))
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
            Event::LoadingStopped { frame, is_idle } => stop_loading(state, &frame, is_idle),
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

    fn meet_dialog(&self, state: &mut State, kind: DialogKind, message: &str, default: &str) {
        let claimant = state.dialog_claim.take();
        let owner = claimant
            .or_else(|| state.running.keys().next_back().copied())
            .filter(|number| state.running.contains_key(number));
        // After a call has gone to another origin, the words are that site's.
        let has_left =
            |call: &Running| state.frames.get(&call.frame).is_none_or(|frame| frame.origin != call.origin);
        let is_foreign = owner.and_then(|number| state.running.get(&number)).is_some_and(has_left);
        let shown = |words| if is_foreign { String::new() } else { clip(words, LONGEST_DIALOG).into_owned() };
        let (message, default) = (shown(message), shown(default));
        let note = match kind {
            DialogKind::Alert => format!("An alert was dismissed: {}", quote(&message)),
            DialogKind::BeforeUnload => {
                "The page asked whether to leave (beforeunload). That was dismissed, so it stayed.".to_owned()
            }
            DialogKind::Confirm | DialogKind::Prompt => {
                format!("A question from the page was dismissed: {}", quote(&message))
            }
        };
        let call = owner.and_then(|number| state.running.get_mut(&number));
        let is_question = matches!(kind, DialogKind::Confirm | DialogKind::Prompt);
        let waits =
            call.as_ref().map_or(self.0.surroundings.is_watched, |call| is_question && call.attending);
        if waits {
            let asks = if kind == DialogKind::Prompt {
                QuestionKind::Prompt { message, default }
            } else {
                QuestionKind::Confirm { message }
            };
            state.dialog = Some(Dialog { is_claimed: claimant.is_some(), owner, asks });
            return;
        }
        self.tab().answer_dialog(None);
        if let Some(call) = call {
            call.note(&note);
        }
        if kind == DialogKind::BeforeUnload {
            let navigations = state.frames.values_mut().filter_map(|frame| frame.navigation.as_mut());
            for navigation in
                navigations.filter(|navigation| navigation.is_under_way() && navigation.requests == 0)
            {
                (navigation.stage, navigation.held_back) = (Stage::Abandoned, true);
            }
        }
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

fn stop_loading(state: &mut State, frame: &FrameId, is_idle: bool) {
    let Some(frame) = state.frames.get_mut(frame) else { return };
    frame.loading = false;
    // One that has been answered, or has failed, ends with its own event.
    let is_dropped = |navigation: &&mut Navigation| {
        is_idle && navigation.stage == Stage::Started && navigation.status.is_none() && !navigation.received
    };
    frame
        .navigation
        .as_mut()
        .filter(is_dropped)
        .into_iter()
        .for_each(|navigation| navigation.stage = Stage::Abandoned);
}

/// Applies the policy to a request before it is sent.
fn guard(state: &mut State, frame: &FrameId, url: &str, is_document: bool, gate: Gate) {
    let kept_to = state.kept_to.as_ref().filter(|_| is_document && *frame == state.top);
    let verdict = match Url::parse(url) {
        Ok(url) if kept_to.is_some_and(|origin| *origin != origin_of(&url)) => {
            Err(AddressError::NotAllowed(origin_of(&url)))
        }
        Ok(url) if is_document => state.policy.check_url(&url),
        Ok(url) => state.policy.check_request(&url),
        Err(_) => Err(AddressError::NotWeb(url.to_owned())),
    };
    if let Some(navigation) =
        state.frames.get_mut(frame).and_then(|frame| frame.navigation.as_mut()).filter(|_| is_document)
    {
        navigation.refusal = verdict.clone().err();
    }
    match verdict {
        Ok(()) => gate.decide(Passage::Open),
        Err(refusal) => {
            // A page may be waiting for a frame's `load`, which only an error page brings.
            gate.decide(if *frame == state.top { Passage::Cancelled } else { Passage::Blocked });
            if is_document && *frame == state.top {
                state.note_all(&format!("A navigation was stopped: {refusal}"));
            }
        }
    }
}
