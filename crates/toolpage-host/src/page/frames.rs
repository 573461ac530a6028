//! The tree of a page's frames, each with its document and realm.

use std::sync::Arc;

use tokio::time::Instant;
use toolpage_browser::{FrameId, Headers, Realm};
use toolpage_core::address::origin_of;
use url::Url;

use super::reports::FrameTools;
use super::{Navigation, State};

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

impl Frame {
    pub(super) fn new(parent: Option<FrameId>, order: u64) -> Self {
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

impl State {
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
    pub(super) fn empty_frame(&mut self, id: &FrameId) {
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
}
