//! All that is known of one page. Events change it in the browser's order, and calls wait on it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use tokio::time::Instant;
use toolpage_browser::{FrameId, Headers, Realm};
use toolpage_core::address::origin_of;
use toolpage_core::{Policy, QuestionKind, Runtime};
use url::Url;

use super::Page;
use super::catalog::{Catalog, FrameTools};
use super::navigation::{Navigation, Stage};
use super::requests::Requests;
use crate::site::Deploy;

const MOST_NOTES_PER_CALL: usize = 10;

pub(crate) struct State {
    pub top: FrameId,
    pub policy: Arc<Policy>,
    /// The only origin that the top frame may go to.
    pub kept_to: Option<String>,
    pub frames: HashMap<FrameId, Frame>,
    pub requests: Requests,
    /// Counts movements: navigations, changes of address, and new tabs.
    pub sequence: u64,
    /// Counts events after which the page may have more to do.
    pub activity: u64,
    /// When a document last arrived or a call last ended. Tools may take `--wait` from then to appear.
    pub stirred: Instant,
    /// The top document that has been waited for.
    pub settled: Option<u64>,
    /// The calls that are in the page, by number.
    pub running: BTreeMap<u64, Running>,
    pub dialog: Option<Dialog>,
    /// How the last dialog was answered.
    pub dialog_accepted: bool,
    /// The call that has said it opens the next one.
    pub dialog_claim: Option<u64>,
    /// The call that has said it navigates, until the browser reports that.
    pub open_claim: Option<u64>,
    /// The sequence of the page's last request for a new tab.
    pub popup_requested: u64,
    /// Tabs that the page opened and no call has taken, each with its sequence.
    pub popups: Vec<(u64, Page)>,
    pub runtime: Runtime,
    /// Where the tools come from if there is no browser.
    pub deploy: Option<Arc<Deploy>>,
    /// Why the page is no longer open.
    pub gone: Option<&'static str>,
    documents: u64,
    catalog: OnceLock<Catalog>,
}

pub(crate) struct Frame {
    pub parent: Option<FrameId>,
    /// Counts the frames in the order that they were added.
    pub order: u64,
    pub url: String,
    /// The origin of its address, which is known from the moment of the commit.
    pub address_origin: Arc<str>,
    /// Differs for every document that the page ever has.
    pub document: u64,
    pub committed: Instant,
    pub loading: bool,
    pub realm: Option<Realm>,
    pub origin: String,
    /// A live realm that a later one has displaced, with its origin. Two processes report separately, so the
    /// later one may be that of a blank document which has in fact been replaced already.
    pub displaced: Option<(Realm, String)>,
    /// Whether Permissions Policy allows tools, once the browser has said.
    pub permitted: Option<bool>,
    pub headers: Headers,
    pub tools: FrameTools,
    pub navigation: Option<Navigation>,
    /// The sequence of the last change of address within a document.
    pub moved: u64,
}

pub(crate) struct Running {
    pub frame: FrameId,
    pub origin: String,
    /// The form tool that it has to itself.
    pub form: Option<String>,
    /// It is still waiting for the tool, and so can put a dialog to a person.
    pub attending: bool,
    /// Its filled form waits for a person.
    pub awaits_submit: bool,
    /// A later call wants its form.
    pub superseded: bool,
    /// It submitted its form or started a navigation.
    pub claimed: bool,
    pub notes: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Dialog {
    /// The call that puts it to a person. Without one, it is on screen for the person to answer.
    pub owner: Option<u64>,
    /// The call itself opened it, as opposed to merely running at the time.
    pub is_claimed: bool,
    pub asks: QuestionKind,
}

impl Frame {
    fn new(parent: Option<FrameId>, order: u64) -> Self {
        Self {
            parent,
            order,
            url: "about:blank".to_owned(),
            address_origin: "null".into(),
            document: 0,
            committed: Instant::now(),
            loading: false,
            realm: None,
            origin: "null".to_owned(),
            displaced: None,
            permitted: None,
            headers: Headers::default(),
            tools: FrameTools::default(),
            navigation: None,
            moved: 0,
        }
    }

    /// The document's origin or, where that is opaque, the origin that it was loaded from.
    pub fn site(&self) -> String {
        if self.origin == "null" { self.address_origin.to_string() } else { self.origin.clone() }
    }

    /// Takes the address of a new document.
    pub fn set_address(&mut self, url: String) {
        self.address_origin = Url::parse(&url).map_or_else(|_| "null".into(), |url| origin_of(&url).into());
        self.url = url;
    }

    pub fn is_navigating(&self) -> bool {
        self.navigation.as_ref().is_some_and(Navigation::is_under_way)
    }
}

impl Running {
    pub fn new(frame: FrameId, origin: String, form: Option<String>) -> Self {
        Self {
            frame,
            origin,
            form,
            attending: true,
            awaits_submit: false,
            superseded: false,
            claimed: false,
            notes: Vec::new(),
        }
    }

    pub fn note(&mut self, note: &str) {
        if self.notes.len() < MOST_NOTES_PER_CALL {
            self.notes.push(note.to_owned());
        }
    }
}

impl State {
    pub fn new(top: FrameId, policy: Arc<Policy>) -> Self {
        Self {
            frames: HashMap::from([(top.clone(), Frame::new(None, 0))]),
            top,
            policy,
            kept_to: None,
            requests: Requests::default(),
            sequence: 0,
            activity: 0,
            stirred: Instant::now(),
            settled: None,
            running: BTreeMap::new(),
            dialog: None,
            dialog_accepted: false,
            dialog_claim: None,
            open_claim: None,
            popup_requested: 0,
            popups: Vec::new(),
            runtime: Runtime::Native,
            deploy: None,
            gone: None,
            documents: 0,
            catalog: OnceLock::new(),
        }
    }

    pub fn top(&self) -> &Frame {
        &self.frames[&self.top]
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog.get_or_init(|| self.build_catalog())
    }

    pub fn tools_changed(&mut self) {
        self.catalog.take();
    }

    pub fn next_sequence(&mut self) -> u64 {
        self.activity += 1;
        self.sequence += 1;
        self.sequence
    }

    pub fn add_frame(&mut self, id: FrameId, parent: FrameId) {
        if self.frames.contains_key(&parent) {
            self.activity += 1;
            self.frames.entry(id).or_insert_with(|| Frame::new(Some(parent), self.activity));
        }
    }

    pub fn remove_frame(&mut self, id: &FrameId) {
        self.empty_frame(id);
        if *id != self.top {
            self.frames.remove(id);
        }
    }

    /// Forgets what belonged to the frame's document.
    fn empty_frame(&mut self, id: &FrameId) {
        let children = self.frames.iter().filter(|(_, frame)| frame.parent.as_ref() == Some(id));
        for child in children.map(|(child, _)| child.clone()).collect::<Vec<_>>() {
            self.remove_frame(&child);
        }
        self.requests.forget_frame(id);
        if self.frames.get_mut(id).is_some_and(|frame| !std::mem::take(&mut frame.tools).is_empty())
            || *id == self.top
        {
            self.tools_changed();
        }
    }

    pub fn request_navigation(&mut self, id: &FrameId, by_form: bool) {
        let is_for = |call: &Running| by_form || *id == self.top || *id == call.frame;
        let claimant = self.open_claim.filter(|number| self.running.get(number).is_some_and(is_for));
        self.open_claim.take_if(|_| claimant.is_some());
        let sequence = self.next_sequence();
        if let Some(frame) = self.frames.get_mut(id) {
            let mut navigation = Navigation::requested(sequence, by_form, claimant);
            match frame.navigation.take() {
                // A page that a call arrived at, and that goes straight on, is still that call's doing.
                Some(earlier) if earlier.stage == Stage::Committed => {
                    navigation.owner = claimant.or(earlier.owner)
                }
                Some(earlier) if earlier.expires().is_some() => navigation.overtaken = earlier.overtaken + 1,
                Some(earlier) => navigation.replaced = earlier.id,
                None => {}
            }
            frame.navigation = Some(navigation);
        }
    }

    /// The navigation `loader` of a frame, whichever event tells of it first.
    pub fn start_navigation(&mut self, id: &FrameId, loader: String, url: String) -> Option<&mut Navigation> {
        let current = self.frames.get_mut(id)?.navigation.as_mut();
        if current.as_ref().is_some_and(|current| current.replaced == loader) {
            return None;
        }
        let is_known = current.as_ref().is_some_and(|current| current.id == loader);
        if !is_known && !current.is_some_and(|current| current.expires().is_some() || current.start_over()) {
            // Not every browser says that a form asked for it.
            let by_form = self
                .open_claim
                .and_then(|number| self.running.get(&number))
                .is_some_and(|call| call.form.is_some());
            self.request_navigation(id, by_form);
        }
        let navigation = self.frames.get_mut(id)?.navigation.as_mut()?;
        if !is_known {
            (navigation.id, navigation.stage) = (loader, Stage::Started);
        }
        navigation.url = url;
        Some(navigation)
    }

    pub fn navigation_by_id(&mut self, loader: &str) -> Option<&mut Navigation> {
        self.frames
            .values_mut()
            .filter_map(|frame| frame.navigation.as_mut())
            .find(|navigation| navigation.id == loader)
    }

    pub fn commit(&mut self, id: &FrameId, loader: String, url: String, failed: bool) {
        if let Some(navigation) = self.start_navigation(id, loader, url.clone()) {
            navigation.stage = if failed { Stage::ErrorPage } else { Stage::Committed };
            navigation.received |= !url.starts_with("http");
        }
        self.empty_frame(id);
        self.activity += 1;
        self.documents += 1;
        if *id == self.top {
            self.requests = Requests::default();
            self.stirred = Instant::now();
        }
        if let Some(frame) = self.frames.get_mut(id) {
            frame.set_address(url);
            (frame.document, frame.committed) = (self.documents, Instant::now());
            (frame.loading, frame.permitted) = (true, None);
            let headers = frame.navigation.as_mut().map(|navigation| std::mem::take(&mut navigation.headers));
            frame.headers = headers.unwrap_or_default();
            if frame.realm.is_none() {
                "null".clone_into(&mut frame.origin);
            }
        }
    }

    pub fn frame_of(&mut self, realm: &Realm) -> Option<&mut Frame> {
        self.frames.get_mut(realm.frame()).filter(|frame| frame.realm.as_ref() == Some(realm))
    }

    pub fn set_realm(&mut self, id: &FrameId, realm: Option<Realm>) -> Option<&mut Frame> {
        self.activity += 1;
        self.tools_changed();
        let frame = self.frames.get_mut(id)?;
        (frame.realm, frame.permitted, frame.tools) = (realm, None, FrameTools::default());
        Some(frame)
    }

    /// Gives the next navigation to a call of that frame.
    pub fn claim(&mut self, frame: &FrameId, number: u64) {
        let Some(call) = self.running.get_mut(&number).filter(|call| call.frame == *frame) else { return };
        call.claimed = true;
        self.open_claim = Some(number);
        // The page's word and the browser's travel separately, so the navigation may have been reported first.
        for id in [frame, &self.top] {
            let navigation = self.frames.get_mut(id).and_then(|frame| frame.navigation.as_mut());
            if let Some(navigation) = navigation
                .filter(|navigation| navigation.stage == Stage::Started && navigation.status.is_none())
            {
                navigation.owner.get_or_insert(number);
            }
        }
    }

    pub fn note_all(&mut self, note: &str) {
        self.running.values_mut().for_each(|call| call.note(note));
    }

    /// Ends the page, and returns the tabs that end with it.
    pub fn end(&mut self, reason: &'static str) -> Vec<Page> {
        self.gone.get_or_insert(reason);
        self.empty_frame(&self.top.clone());
        (self.dialog, self.deploy) = (None, None);
        self.popups.drain(..).map(|(_, popup)| popup).collect()
    }
}
