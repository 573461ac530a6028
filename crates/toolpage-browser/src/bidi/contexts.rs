//! Follows browsing contexts and their realms. BiDi reports all tabs in one stream, which is sorted out here.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Deserialize;
use serde_json::Value;
use toolpage_core::json::parse_lossy;

use super::frame::Frame;
use super::tab::Top;
use super::{network, text};
use crate::link::{Link, Notice};
use crate::{DialogKind, Event, FrameId, Listener, Passage, Realm, TabSetup, lock, secret_name};

/// Starts the message in which a realm's script gives its key.
const KEY_MARK: char = '#';

pub(crate) struct Contexts {
    pub(super) link: Arc<Link>,
    pub(super) script_name: String,
    pub(super) script: String,
    pub(super) reports_errors: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tabs: HashMap<FrameId, TabState>,
    frames: HashMap<FrameId, Frame>,
    realms: HashMap<String, Arrival>,
}

struct TabState {
    listener: Listener,
    /// The frame that last opened a dialog.
    dialog: FrameId,
}

/// A realm counts once the browser has said where it is and its script has given a key, in either order.
#[derive(Default)]
struct Arrival {
    place: Option<(FrameId, String)>,
    key: Option<String>,
    realm: Option<Realm>,
}

impl Contexts {
    pub fn new(link: Arc<Link>, setup: &TabSetup) -> Arc<Self> {
        let (script_name, preload) = (secret_name(), &setup.preload);
        let script = format!(
            "send=>{{const key=`${{Math.random()}}`;send('{KEY_MARK}'+key);const api=({preload})(send);\
             Object.defineProperty(globalThis,'{script_name}',{{value:given=>given===key?api:undefined}})}}"
        );
        Arc::new(Self {
            link,
            script_name,
            script,
            reports_errors: setup.reports_errors,
            state: Mutex::default(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub(super) fn start(&self, top: &FrameId, listener: Listener) {
        let mut state = self.state();
        state.tabs.insert(top.clone(), TabState { listener, dialog: top.clone() });
        state.frames.insert(top.clone(), Frame::under(top.clone()));
    }

    pub(super) fn has_navigated(&self, frame: &FrameId) -> bool {
        self.state().frames.get(frame).is_some_and(Frame::has_navigated)
    }

    pub(super) fn dialog_in(&self, top: &FrameId) -> FrameId {
        self.state().tabs.get(top).map_or(top, |tab| &tab.dialog).clone()
    }

    /// Gives events to the tab that `frame` is in, if it is one of ours.
    fn deliver(&self, frame: &str, events: impl IntoIterator<Item = Event>) -> Option<()> {
        let listener = {
            let state = self.state();
            state.tabs.get(&state.frames.get(frame)?.top)?.listener.clone()
        };
        events.into_iter().for_each(&*listener);
        Some(())
    }

    pub(super) fn route(self: &Arc<Self>, notice: &Notice<'_>) -> Option<()> {
        let (module, name) = notice.method.split_once('.')?;
        let mut params: Value = parse_lossy(notice.params).ok()?;
        let frame: FrameId = text(&params["context"]).into();
        match module {
            "script" => self.script_event(name, &mut params, frame),
            "log" if params["level"] == "error" => {
                let is_uncaught = params["type"] == "javascript";
                let erred = Event::Erred { text: text(&params["text"]), is_uncaught };
                self.deliver(params["source"]["context"].as_str()?, [erred])
            }
            "log" => None,
            // Nobody is there to type a password, so the page gets the server's refusal.
            "network" if name == "authRequired" => {
                let cancel = serde_json::json!({"request": params["request"]["request"], "action": "cancel"});
                self.link.send(None, "network.continueWithAuth", cancel);
                Some(())
            }
            "network" => self.network_event(name, &params, &frame),
            _ => self.context_event(name, &params, frame),
        }
    }

    fn network_event(&self, name: &str, params: &Value, id: &FrameId) -> Option<()> {
        let gate = network::gate(&self.link, params);
        let mut state = self.state();
        let Some(frame) = state.frames.get_mut(id) else {
            return gate.map(|gate| gate.decide(Passage::Open));
        };
        let events = network::translate(name, params, id, gate);
        frame.note_request(params, &events);
        drop(state);
        self.deliver(id, events)
    }

    fn script_event(&self, name: &str, params: &mut Value, frame: FrameId) -> Option<()> {
        let id = text(if name == "message" { &params["source"]["realm"] } else { &params["realm"] });
        let mut state = self.state();
        if name == "realmDestroyed" {
            let realm = state.realms.remove(&id)?.realm;
            drop(state);
            let delivered =
                realm.and_then(|realm| self.deliver(&realm.frame().clone(), [Event::RealmGone { realm }]));
            self.link.fail_session(&id);
            return delivered;
        }
        let arrival = state.realms.entry(id.clone()).or_default();
        let event = match (params["data"]["value"].take(), arrival.realm.clone()) {
            (Value::String(text), Some(realm)) => Event::Message { realm, text },
            (said, None) => {
                match said.as_str() {
                    Some(said) => {
                        arrival.key = arrival.key.take().or(said.strip_prefix(KEY_MARK).map(str::to_owned))
                    }
                    None => arrival.place = Some((frame, text(&params["origin"]))),
                }
                let ((frame, origin), key) = arrival.place.clone().zip(arrival.key.clone())?;
                Event::RealmCreated {
                    realm: arrival.realm.insert(Realm::new(id.into(), frame, key)).clone(),
                    origin,
                }
            }
            _ => return None,
        };
        let frame = arrival.realm.as_ref()?.frame().clone();
        drop(state);
        self.deliver(&frame, [event])
    }

    fn context_event(self: &Arc<Self>, name: &str, params: &Value, id: FrameId) -> Option<()> {
        let event = match name {
            "contextCreated" => return self.add_context(params, id),
            "contextDestroyed" => return self.remove_context(params, &id),
            "userPromptOpened" => {
                let mut state = self.state();
                let top = state.frames.get(&id)?.top.clone();
                state.tabs.get_mut(&top)?.dialog = id.clone();
                let kind = DialogKind::deserialize(&params["type"]).ok()?;
                Event::DialogOpened {
                    kind,
                    message: text(&params["message"]),
                    default: text(&params["defaultValue"]),
                }
            }
            "userPromptClosed" => Event::DialogClosed { accepted: params["accepted"] == true },
            _ => self.state().frames.get_mut(&id)?.navigation_event(name, params, id.clone())?,
        };
        self.deliver(&id, [event])
    }

    fn add_context(self: &Arc<Self>, params: &Value, frame: FrameId) -> Option<()> {
        let Some(parent) = params["parent"].as_str() else {
            return self.deliver(
                params["originalOpener"].as_str()?,
                [Event::Popup { tab: Top::tab(self.clone(), frame) }],
            );
        };
        let top = self.state().frames.get(parent)?.top.clone();
        self.state().frames.insert(frame.clone(), Frame::under(top));
        self.deliver(parent, [Event::FrameAdded { frame, parent: parent.into() }])
    }

    /// Its descendants go without events of their own.
    fn remove_context(&self, context: &Value, frame: &FrameId) -> Option<()> {
        for child in context["children"].as_array().into_iter().flatten() {
            self.remove_context(child, &text(&child["context"]).into());
        }
        let is_tab = self.state().tabs.contains_key(frame);
        self.deliver(
            frame,
            [if is_tab {
                Event::Closed { with_browser: false }
            } else {
                Event::FrameRemoved { frame: frame.clone() }
            }],
        );
        let mut state = self.state();
        state.frames.remove(frame);
        state.tabs.remove(frame)?;
        state.frames.retain(|_, each| each.top != *frame);
        Some(())
    }

    /// The browser has gone.
    pub(super) fn end(&self) {
        let tabs = std::mem::take(&mut self.state().tabs);
        tabs.values().for_each(|tab| (tab.listener)(Event::Closed { with_browser: true }));
        self.link.close();
    }
}
