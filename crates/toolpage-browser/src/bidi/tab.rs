//! A tab's commands in BiDi.

use std::future::ready;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use toolpage_core::permissions::Container;

use super::{Contexts, text};
use crate::tab::Picture;
use crate::{Error, FrameId, Listener, Realm, Sent, Tab, TabControl};

/// A top-level browsing context.
pub(super) struct Top {
    contexts: Arc<Contexts>,
    frame: FrameId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    result: Option<Remote>,
    exception_details: Option<Value>,
}

#[derive(Deserialize)]
struct Remote {
    #[serde(default)]
    value: String,
}

/// JSON as the protocol's `LocalValue`.
fn local(value: Value) -> Value {
    let (kind, value) = match value {
        Value::Null => return json!({"type": "null"}),
        Value::Bool(_) => ("boolean", value),
        Value::Number(_) => ("number", value),
        Value::String(_) => ("string", value),
        Value::Array(items) => ("array", items.into_iter().map(local).collect()),
        Value::Object(members) => {
            ("object", members.into_iter().map(|(key, member)| vec![key.into(), local(member)]).collect())
        }
    };
    Value::from_iter([("type", kind.into()), ("value", value)])
}

impl Top {
    pub fn tab(contexts: Arc<Contexts>, frame: FrameId) -> Tab {
        Arc::new(Self { contexts, frame })
    }
}

impl TabControl for Top {
    fn frame(&self) -> &FrameId {
        &self.frame
    }

    fn start(&self, listener: Listener) -> Sent<()> {
        self.contexts.start(&self.frame, listener);
        Box::pin(ready(Ok(())))
    }

    fn navigate(&self, url: &str) -> Sent<()> {
        let params = json!({"context": self.frame, "url": url, "wait": "none"});
        let (started, contexts, frame) = (
            self.contexts.link.order(None, "browsingContext.navigate", params),
            self.contexts.clone(),
            self.frame.clone(),
        );
        // Firefox also fails the command for a navigation that it did try, whose events say more.
        Box::pin(async move {
            started.await.or_else(|error| if contexts.has_navigated(&frame) { Ok(()) } else { Err(error) })
        })
    }

    fn reload(&self) -> Sent<()> {
        self.contexts.link.order(
            None,
            "browsingContext.reload",
            json!({"context": self.frame, "wait": "none"}),
        )
    }

    fn picture(&self) -> Sent<Vec<u8>> {
        let format = json!({"type": "image/jpeg", "quality": f64::from(Picture::QUALITY) / 100.0});
        let params = json!({"context": self.frame, "format": format});
        let taken = self.contexts.link.request::<Picture>(None, "browsingContext.captureScreenshot", params);
        Box::pin(async { taken.await?.bytes() })
    }

    /// Firefox replaces the blank page by itself.
    fn forget_history(&self) {}

    fn stop_loading(&self) {
        let params = json!({"expression": "stop()", "target": {"context": self.frame, "sandbox": "toolpage"}, "awaitPromise": false});
        self.contexts.link.send(None, "script.evaluate", params);
    }

    fn invoke(&self, realm: &Realm, method: &'static str, arguments: Vec<Value>) -> Sent<String> {
        // Naming the realm would make Firefox ask every tab for it, so the script checks that it is the one meant.
        let function = format!("(key,...rest)=>{}(key).{method}(...rest)", self.contexts.script_name);
        let mut call = json!({"functionDeclaration": function, "target": {"context": realm.frame()}, "awaitPromise": true});
        call["arguments"] =
            std::iter::once(realm.0.unique_id.as_str().into()).chain(arguments).map(local).collect();
        let reply =
            self.contexts.link.request::<Evaluated>(Some(&realm.0.session), "script.callFunction", call);
        Box::pin(async {
            let Evaluated { result, exception_details } = reply.await?;
            result
                .map(|result| result.value)
                .ok_or_else(|| Error::script(&text(&exception_details.unwrap_or_default()["text"])))
        })
    }

    fn interrupt(&self, _realm: &Realm) -> Option<Sent<()>> {
        None
    }

    fn permits(&self, _realm: &Realm, _feature: &'static str) -> Sent<Option<bool>> {
        Box::pin(ready(Ok(None)))
    }

    fn container(&self, parent: &Realm, frame: &FrameId) -> Sent<Container> {
        let params =
            json!({"context": parent.frame(), "locator": {"type": "context", "value": {"context": frame}}});
        let located = self.contexts.link.request::<Value>(
            Some(&parent.0.session),
            "browsingContext.locateNodes",
            params,
        );
        Box::pin(async {
            let attributes = &located.await?["nodes"][0]["value"]["attributes"];
            Ok(Container { allow: text(&attributes["allow"]), source: text(&attributes["src"]) })
        })
    }

    fn answer_dialog(&self, answer: Option<&str>) {
        let context = self.contexts.dialog_in(&self.frame);
        let params =
            json!({"context": context, "accept": answer.is_some(), "userText": answer.unwrap_or_default()});
        self.contexts.link.send(None, "browsingContext.handleUserPrompt", params);
    }

    fn close(&self) {
        self.contexts.link.send(None, "browsingContext.close", json!({"context": self.frame}));
    }

    fn release(&self) {
        self.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_keeps_its_type() {
        let items =
            json!([{"type": "null"}, {"type": "number", "value": 1}, {"type": "string", "value": "1"}]);
        assert_eq!(
            local(json!({"a": [null, 1, "1"]})),
            json!({"type": "object", "value": [["a", {"type": "array", "value": items}]]})
        );
    }
}
