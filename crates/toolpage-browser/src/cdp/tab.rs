//! A tab's commands in CDP.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use toolpage_core::permissions::Container;

use super::targets::Targets;
use crate::link::{Link, SessionId};
use crate::tab::Picture;
use crate::{Error, FrameId, Listener, Realm, Sent, Tab, TabControl};

pub(super) struct Target {
    targets: Arc<Targets>,
    session: SessionId,
    frame: FrameId,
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

impl Target {
    pub fn tab(targets: Arc<Targets>, session: SessionId, frame: FrameId) -> Tab {
        Arc::new(Self { targets, session, frame })
    }

    fn link(&self) -> &Arc<Link> {
        &self.targets.link
    }

    fn send(&self, method: &str, params: Value) {
        self.link().send(Some(&self.session), method, params);
    }
}

impl TabControl for Target {
    fn frame(&self) -> &FrameId {
        &self.frame
    }

    fn start(&self, listener: Listener) -> Sent<()> {
        self.targets.start(&self.session, &self.frame, None, listener)
    }

    fn navigate(&self, url: &str) -> Sent<()> {
        self.link().order(Some(&self.session), "Page.navigate", json!({"url": url}))
    }

    fn reload(&self) -> Sent<()> {
        self.link().order(Some(&self.session), "Page.reload", json!({}))
    }

    fn picture(&self) -> Sent<Vec<u8>> {
        let params = json!({"format": "jpeg", "quality": Picture::QUALITY, "optimizeForSpeed": true});
        let taken = self.link().request::<Picture>(Some(&self.session), "Page.captureScreenshot", params);
        Box::pin(async { taken.await?.bytes() })
    }

    fn forget_history(&self) {
        self.send("Page.resetNavigationHistory", json!({}));
    }

    fn stop_loading(&self) {
        self.send("Page.stopLoading", json!({}));
    }

    fn invoke(&self, realm: &Realm, method: &'static str, arguments: Vec<Value>) -> Sent<String> {
        let mut call = json!({
            "functionDeclaration": format!("{}.{method}", self.targets.script_name),
            "uniqueContextId": realm.0.unique_id,
            "awaitPromise": true,
        });
        call["arguments"] = arguments.into_iter().map(|value| Value::from_iter([("value", value)])).collect();
        let reply = self.link().request(Some(&realm.0.session), "Runtime.callFunctionOn", call);
        Box::pin(async {
            match reply.await? {
                Evaluated { result, exception_details: None } => Ok(result.value),
                Evaluated { result, .. } => Err(Error::script(&result.description)),
            }
        })
    }

    fn interrupt(&self, realm: &Realm) -> Option<Sent<()>> {
        Some(self.link().order(Some(&realm.0.session), "Runtime.terminateExecution", json!({})))
    }

    fn permits(&self, realm: &Realm, feature: &'static str) -> Sent<Option<bool>> {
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
        let policy =
            self.link().request::<Policy>(Some(&realm.0.session), "Page.getPermissionsPolicyState", frame);
        Box::pin(async move {
            Ok(policy.await?.states.iter().find(|state| state.feature == feature).map(|state| state.allowed))
        })
    }

    fn container(&self, parent: &Realm, frame: &FrameId) -> Sent<Container> {
        let (link, session) = (self.link().clone(), parent.0.session.clone());
        let owner = link.request::<Value>(Some(&session), "DOM.getFrameOwner", json!({"frameId": frame}));
        Box::pin(async move {
            let node = json!({"backendNodeId": owner.await?["backendNodeId"]});
            let described: Value = link.request(Some(&session), "DOM.describeNode", node).await?;
            let attributes =
                described["node"]["attributes"].as_array().map_or(&[][..], |flat| flat.as_chunks().0);
            let read = |wanted: &str| {
                attributes
                    .iter()
                    .find(|[name, _]| name == wanted)
                    .and_then(|[_, value]| value.as_str())
                    .unwrap_or_default()
                    .to_owned()
            };
            Ok(Container { allow: read("allow"), source: read("src") })
        })
    }

    fn answer_dialog(&self, answer: Option<&str>) {
        self.send(
            "Page.handleJavaScriptDialog",
            json!({"accept": answer.is_some(), "promptText": answer.unwrap_or_default()}),
        );
    }

    fn close(&self) {
        self.link().send(None, "Target.closeTarget", json!({"targetId": self.frame}));
        // A popup that is still paused would keep its opener's `window.open()` waiting.
        self.targets.resume(&self.session);
    }

    fn release(&self) {
        self.targets.release(&self.session);
    }
}
