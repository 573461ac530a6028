//! What can be done with a tab.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use toolpage_core::text::{clip, quote};

use super::link::{Link, SessionId};
use super::targets::Targets;
use crate::{Error, FrameId, Listener};

/// One browser tab. Cloning gives another handle to the same tab.
#[derive(Clone)]
pub struct Tab {
    targets: Arc<Targets>,
    session: SessionId,
    target: FrameId,
}

/// The world in which one document's scripts run. A command meant for it never reaches a later one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Realm(Arc<RealmName>);

#[derive(Debug, PartialEq, Eq)]
struct RealmName {
    unique_id: String,
    session: SessionId,
    frame: FrameId,
}

/// A request that waits to be let through.
pub struct Gate {
    link: Arc<Link>,
    session: SessionId,
    request: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    result: Remote,
    exception_details: Option<IgnoredAny>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Remote {
    value: String,
    description: String,
}

impl Tab {
    pub(super) fn new(targets: Arc<Targets>, session: SessionId, target: FrameId) -> Self {
        Self { targets, session, target }
    }

    fn link(&self) -> &Arc<Link> {
        &self.targets.link
    }

    /// The top frame.
    pub fn frame(&self) -> &FrameId {
        &self.target
    }

    /// Sets the tab up and lets it run, at once. Await the result before navigating.
    pub fn start(&self, listener: Listener) -> impl Future<Output = Result<(), Error>> + use<> {
        let ready = self.targets.start(&self.session, &self.target, None, listener);
        async { ready.await.map(drop) }
    }

    /// Starts a navigation, whose course arrives as events. Fails only if the browser will not try.
    pub async fn navigate(&self, url: &str) -> Result<(), Error> {
        self.link()
            .request::<IgnoredAny>(Some(&self.session), "Page.navigate", json!({"url": url}))
            .await
            .map(drop)
    }

    /// Leaves the current page as the only one to go back to, without the blank one that the tab began with.
    pub fn forget_history(&self) {
        self.link().send(Some(&self.session), "Page.resetNavigationHistory", json!({}));
    }

    /// Gives up a navigation that is under way. Until it ends, the browser holds back every call into the page.
    pub fn stop_loading(&self) {
        self.link().send(Some(&self.session), "Page.stopLoading", json!({}));
    }

    /// Calls a method of the preloaded script, at once, and returns the string that it resolves to.
    /// The arguments travel as data, never as source text.
    pub fn invoke(
        &self,
        realm: &Realm,
        method: &'static str,
        arguments: Vec<Value>,
    ) -> impl Future<Output = Result<String, Error>> + use<> {
        let mut call = json!({
            "functionDeclaration": format!("{}.{method}", self.targets.script_name),
            "uniqueContextId": realm.0.unique_id,
            "awaitPromise": true,
        });
        call["arguments"] = arguments.into_iter().map(|value| Value::from_iter([("value", value)])).collect();
        let reply = self.link().request(Some(&realm.0.session), "Runtime.callFunctionOn", call);
        async {
            match reply.await? {
                Evaluated { result, exception_details: None } => Ok(result.value),
                Evaluated { result, .. } => Err(Error::Script(quote(&clip(&result.description, 200)))),
            }
        }
    }

    /// Ends the script that is running in the realm's renderer, such as an endless loop.
    pub async fn interrupt(&self, realm: &Realm) -> Result<(), Error> {
        self.link()
            .request::<IgnoredAny>(Some(&realm.0.session), "Runtime.terminateExecution", json!({}))
            .await
            .map(drop)
    }

    /// Whether Permissions Policy gives the realm's frame a feature, or `None` if the browser has no such feature.
    pub async fn permits(&self, realm: &Realm, feature: &str) -> Result<Option<bool>, Error> {
        #[derive(Deserialize)]
        struct Policy {
            states: Vec<State>,
        }
        #[derive(Deserialize)]
        struct State {
            feature: String,
            allowed: bool,
        }
        let frame = json!({"frameId": realm.frame()});
        let policy: Policy =
            self.link().request(Some(&realm.0.session), "Page.getPermissionsPolicyState", frame).await?;
        Ok(policy.states.iter().find(|state| state.feature == feature).map(|state| state.allowed))
    }

    /// Closes the open dialog: with `None` as Cancel, or else as OK with that text for a prompt.
    pub fn answer_dialog(&self, answer: Option<&str>) {
        let params = json!({"accept": answer.is_some(), "promptText": answer.unwrap_or_default()});
        self.link().send(Some(&self.session), "Page.handleJavaScriptDialog", params);
    }

    /// Closes the tab.
    pub fn close(&self) {
        // A popup that is still paused would keep its opener's `window.open()` waiting.
        self.link().send(None, "Target.closeTarget", json!({"targetId": self.target}));
        self.link().send(Some(&self.session), "Runtime.runIfWaitingForDebugger", json!({}));
    }

    /// Stops watching the tab, and leaves it open.
    pub fn release(&self) {
        self.targets.release(&self.session);
    }
}

impl Realm {
    pub(super) fn new(session: SessionId, frame: FrameId, unique_id: String) -> Self {
        Self(Arc::new(RealmName { unique_id, session, frame }))
    }

    /// The frame that it belongs to.
    pub fn frame(&self) -> &FrameId {
        &self.0.frame
    }
}

impl Gate {
    pub(super) fn new(link: Arc<Link>, session: SessionId, request: String) -> Self {
        Self { link, session, request }
    }

    /// Sends the request.
    pub fn open(self) {
        self.link.send(Some(&self.session), "Fetch.continueRequest", json!({"requestId": self.request}));
    }

    /// Drops the request unsent. Its frame either keeps its document, or loads an error page.
    pub fn refuse(self, keeps_document: bool) {
        let reason = if keeps_document { "Aborted" } else { "BlockedByClient" };
        let params = json!({"requestId": self.request, "errorReason": reason});
        self.link.send(Some(&self.session), "Fetch.failRequest", params);
    }
}

impl fmt::Debug for Tab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tab").field(&self.target).finish()
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gate").field(&self.request).finish()
    }
}
