//! WebDriver BiDi, for Firefox.

mod contexts;
mod frame;
mod network;
mod tab;

use std::sync::Arc;

use futures_util::future::{BoxFuture, try_join_all};
use serde_json::{Value, json};
use url::Url;

pub(crate) use contexts::Contexts;

use crate::browser::{Context, Protocol};
use crate::{Error, Sent, Tab};

const EVENTS: [&str; 9] = [
    "browsingContext",
    "script.message",
    "script.realmCreated",
    "script.realmDestroyed",
    "network.authRequired",
    "network.beforeRequestSent",
    "network.responseStarted",
    "network.responseCompleted",
    "network.fetchError",
];

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Protocol for Arc<Contexts> {
    fn receive(&self, message: &[u8]) {
        if let Some(notice) = self.link.receive(message) {
            self.route(&notice);
        }
    }

    fn disconnected(&self) {
        self.end();
    }

    fn greet(&self) -> Sent<String> {
        // Dialogs stay open until we answer them.
        let prompts = json!({"default": "ignore", "beforeUnload": "ignore"});
        let capabilities = json!({"capabilities": {"alwaysMatch": {"unhandledPromptBehavior": prompts}}});
        let session = self.link.request::<Value>(None, "session.new", capabilities);
        Box::pin(async { Ok(format!("Firefox/{}", text(&session.await?["capabilities"]["browserVersion"]))) })
    }

    fn follow_tabs(&self, _is_ours: bool) -> Sent<()> {
        let order = |method, params| self.link.order(None, method, params);
        let channel = json!([{"type": "channel", "value": {"channel": "toolpage"}}]);
        let events: Vec<_> =
            EVENTS.into_iter().chain(self.reports_errors.then_some("log.entryAdded")).collect();
        let steps = try_join_all([
            order("session.subscribe", json!({"events": events})),
            order(
                "script.addPreloadScript",
                json!({"functionDeclaration": self.script, "arguments": channel}),
            ),
            // An intercept cannot be limited to documents.
            order("network.addIntercept", json!({"phases": ["beforeRequestSent", "authRequired"]})),
        ]);
        // Older versions lack this command, and save to the scratch folder instead.
        self.link.send(None, "browser.setDownloadBehavior", json!({"downloadBehavior": {"type": "denied"}}));
        Box::pin(async { steps.await.map(drop) })
    }

    /// An intercept misses shared and service workers, and what a tab sends as it closes.
    fn hold_all_requests(&self) -> Sent<()> {
        Box::pin(async { Err(Error::CannotBlockWrites) })
    }

    fn new_context(&self) -> Sent<Context> {
        let link = self.link.clone();
        Box::pin(async move {
            let id = text(
                &link.request::<Value>(None, "browser.createUserContext", json!({})).await?["userContext"],
            );
            Ok(Context { disposal: ("browser.removeUserContext", json!({"userContext": id})), link, id })
        })
    }

    fn new_tab<'a>(&'a self, context: Option<&'a Context>) -> BoxFuture<'a, Result<Tab, Error>> {
        Box::pin(async move {
            // A tab behind another would be hidden, and Firefox waits without limit for a new one to hide the last.
            let params =
                json!({"type": "window", "userContext": context.map_or("default", |context| &context.id)});
            let created: Value = self.link.request(None, "browsingContext.create", params).await?;
            Ok(tab::Top::tab(self.clone(), text(&created["context"]).into()))
        })
    }

    /// Firefox is always one that we started.
    fn existing_tab<'a>(&'a self, _url: &'a Url) -> BoxFuture<'a, Result<Option<Tab>, Error>> {
        Box::pin(async { Ok(None) })
    }

    fn quit(&self) -> Sent<()> {
        self.link.order(None, "browser.close", json!({}))
    }
}
