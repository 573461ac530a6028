//! Our sessions with tabs and with their out-of-process frames. Each starts paused, is set up, and then resumes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Deserialize;
use serde_json::json;
use toolpage_core::json::parse_lossy;

use super::events::{self, Realms};
use super::tab::Target;
use crate::link::{Link, Notice, SessionId};
use crate::write_guard::worker_script;
use crate::{Error, Event, FrameId, Listener, Sent, Tab, TabSetup, WriteGuard, lock, secret_name};

/// The global through which the preloaded script sends messages. It is deleted before the page can see it.
const BINDING: &str = "__toolpageSend";

pub(crate) struct Targets {
    pub link: Arc<Link>,
    /// The preloaded script's constant. A page can neither guess the name nor list it.
    pub script_name: String,
    script: String,
    bypasses_service_workers: bool,
    pub write_guard: Option<WriteGuard>,
    pub reports_errors: bool,
    held_port: Option<u16>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    sessions: HashMap<SessionId, Arc<Session>>,
    /// Tabs that appeared while we were expecting one, by target.
    arrivals: HashMap<FrameId, SessionId>,
    expected: usize,
}

struct Session {
    id: SessionId,
    target: FrameId,
    /// For a frame, the session that it was attached through.
    parent: Option<SessionId>,
    listener: Listener,
    realms: Mutex<Realms>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: SessionId,
    target_info: TargetInfo,
    waiting_for_debugger: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: FrameId,
    #[serde(rename = "type")]
    kind: String,
    opener_id: Option<FrameId>,
    parent_frame_id: Option<FrameId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Detached {
    session_id: SessionId,
}

/// While it lives, new tabs are kept for [`Expectation::claim`] instead of being let go.
pub(super) struct Expectation<'a>(&'a Arc<Targets>);

impl Expectation<'_> {
    pub fn claim(&self, target: FrameId) -> Result<Tab, Error> {
        let session = self.0.state().arrivals.remove(&target).ok_or(Error::Gone)?;
        Ok(Target::tab(self.0.clone(), session, target))
    }
}

impl Drop for Expectation<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.expected -= 1;
        if state.expected == 0 {
            state.arrivals.drain().for_each(|(_, session)| self.0.release(&session));
        }
    }
}

impl Targets {
    pub fn new(link: Arc<Link>, setup: &TabSetup) -> Arc<Self> {
        let script_name = secret_name();
        let take_binding = format!("(send=>(delete globalThis.{BINDING},send))(globalThis.{BINDING})");
        let script = format!("const {script_name}=({})({take_binding});", setup.preload);
        Arc::new(Self {
            link,
            script_name,
            script,
            bypasses_service_workers: setup.bypasses_service_workers,
            write_guard: setup.write_guard.clone(),
            reports_errors: setup.reports_errors,
            held_port: setup.held_port,
            state: Mutex::default(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub(super) fn expect(self: &Arc<Self>) -> Expectation<'_> {
        self.state().expected += 1;
        Expectation(self)
    }

    pub fn is_attached(&self, target: &FrameId) -> bool {
        self.state().sessions.values().any(|session| session.target == *target)
    }

    /// Asks for new targets of some types to be attached and paused.
    pub fn auto_attach(kinds: &[&str]) -> serde_json::Value {
        let filter: Vec<_> = kinds.iter().map(|kind| json!({"type": kind})).collect();
        json!({"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": true, "filter": filter})
    }

    pub fn resume(&self, session: &SessionId) {
        self.link.send(Some(session), "Runtime.runIfWaitingForDebugger", json!({}));
    }

    /// Lets a tab that is not ours run on untouched.
    pub fn release(&self, session: &SessionId) {
        self.resume(session);
        self.link.send(None, "Target.detachFromTarget", json!({"sessionId": session}));
    }

    /// Sets a session up and resumes it. The future resolves once the set-up has reached the renderer.
    pub fn start(
        &self,
        id: &SessionId,
        target: &FrameId,
        parent: Option<SessionId>,
        listener: Listener,
    ) -> Sent<()> {
        let (is_tab, on_found) = (parent.is_none(), listener.clone());
        let session =
            Session { id: id.clone(), target: target.clone(), parent, listener, realms: Mutex::default() };
        self.state().sessions.insert(id.clone(), Arc::new(session));
        let send = |method, params| self.link.send(Some(id), method, params);
        let mut held = vec![
            json!({"resourceType": "Document"}),
            json!({"urlPattern": "*169.254.*"}),
            json!({"urlPattern": "*[fe*"}),
            json!({"urlPattern": "*[::ffff:*"}),
        ];
        held.extend(self.held_port.map(|port| json!({"urlPattern": format!("*:{port}/*")})));
        send("Fetch.enable", json!({"patterns": held}));
        // Workers pause whether or not they are asked for, so they have to be attached to be let go.
        send("Target.setAutoAttach", Self::auto_attach(&["iframe", "worker", "worklet"]));
        send("Page.enable", json!({}));
        self.link.send_then(id, "Page.getFrameTree", move |tree| {
            events::existing_frames(tree).into_iter().for_each(&*on_found)
        });
        send(
            "Network.enable",
            json!({"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1}),
        );
        if self.bypasses_service_workers {
            send("Network.setBypassServiceWorker", json!({"bypass": true}));
        }
        send("Runtime.enable", json!({}));
        send("Runtime.addBinding", json!({"name": BINDING}));
        if is_tab {
            // A tab that believes it has the focus keeps its timers and animation frames at full speed.
            send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        }
        let script = json!({"source": self.script, "runImmediately": true});
        let ready = self.link.order(Some(id), "Page.addScriptToEvaluateOnNewDocument", script);
        self.resume(id);
        ready
    }

    /// Takes one message from the browser.
    pub(super) fn take(self: &Arc<Self>, message: &[u8]) {
        if let Some(notice) = self.link.receive(message) {
            self.route(&notice);
        }
    }

    fn route(self: &Arc<Self>, notice: &Notice<'_>) -> Option<()> {
        let session = notice.session.and_then(|id| self.state().sessions.get(id).cloned());
        match notice.method {
            "Target.attachedToTarget" => self.attach(session.as_deref(), parse_lossy(notice.params).ok()?),
            "Target.detachedFromTarget" => {
                self.detach(&parse_lossy::<Detached>(notice.params).ok()?.session_id)
            }
            "Fetch.requestPaused" if notice.session.is_none() => {
                events::screen(notice.params, self.write_guard.as_ref()?, &self.link)?
            }
            "Inspector.targetCrashed" => {
                let session = session?;
                if session.parent.is_none() {
                    (session.listener)(Event::Crashed);
                }
                self.end_realms(&session);
            }
            _ => {
                let session = session?;
                let events = events::translate(notice, &session.id, &mut session.realms(), &self.link)?;
                events.into_iter().for_each(&*session.listener);
            }
        }
        Some(())
    }

    fn attach(
        self: &Arc<Self>,
        parent: Option<&Session>,
        Attached { session_id, target_info: info, waiting_for_debugger }: Attached,
    ) {
        if let Some(parent) = parent {
            if info.kind != "iframe" {
                return self.let_worker_run(parent, &session_id);
            }
            if let Some(above) = info.parent_frame_id {
                (parent.listener)(Event::FrameAdded { frame: info.target_id.clone(), parent: above });
            }
            drop(self.start(&session_id, &info.target_id, Some(parent.id.clone()), parent.listener.clone()));
            return;
        }
        let mut state = self.state();
        let opener_id = info.opener_id.filter(|_| waiting_for_debugger);
        let opener = state.sessions.values().find(|session| Some(&session.target) == opener_id.as_ref());
        if let Some(opener) = opener.cloned() {
            drop(state);
            (opener.listener)(Event::Popup { tab: Target::tab(self.clone(), session_id, info.target_id) });
        } else if state.expected == 0 {
            self.release(&session_id);
        } else if let Some(earlier) = state.arrivals.insert(info.target_id, session_id) {
            self.release(&earlier);
        }
    }

    fn let_worker_run(&self, parent: &Session, worker: &SessionId) {
        if self.write_guard.is_some() {
            self.link.send(Some(worker), "Runtime.evaluate", json!({"expression": worker_script()}));
        }
        self.resume(worker);
        // Detaching would drop the guard's script.
        if self.write_guard.is_none() {
            self.link.send(Some(&parent.id), "Target.detachFromTarget", json!({"sessionId": worker}));
        }
    }

    fn end_realms(&self, session: &Session) {
        let realms = std::mem::take(&mut *session.realms());
        realms.into_values().for_each(|realm| (session.listener)(Event::RealmGone { realm }));
        self.link.fail_session(&session.id);
    }

    fn detach(&self, id: &SessionId) {
        let mut state = self.state();
        let Some(session) = state.sessions.remove(id) else { return };
        let inner = state.sessions.values().filter(|other| other.parent.as_ref() == Some(id));
        let inner: Vec<_> = inner.map(|other| other.id.clone()).collect();
        drop(state);
        if session.parent.is_none() {
            (session.listener)(Event::Closed { with_browser: false });
        }
        inner.iter().for_each(|id| self.detach(id));
        self.end_realms(&session);
    }

    /// The browser has gone.
    pub(super) fn end(&self) {
        let sessions = std::mem::take(&mut self.state().sessions);
        for tab in sessions.values().filter(|session| session.parent.is_none()) {
            (tab.listener)(Event::Closed { with_browser: true });
        }
        self.link.close();
    }
}

impl Session {
    fn realms(&self) -> MutexGuard<'_, Realms> {
        lock(&self.realms)
    }
}
