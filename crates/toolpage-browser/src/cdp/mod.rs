//! The Chrome DevTools Protocol, for Chromium and the browsers built on it.

mod cbor;
mod console;
mod events;
pub(crate) mod pipe;
#[cfg(test)]
mod properties;
mod tab;
mod targets;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::json;
use url::Url;

pub(crate) use events::is_noise;
pub(crate) use targets::Targets;

use crate::browser::{Context, Protocol};
use crate::{Error, FrameId, Sent, Tab};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Target {
    target_id: FrameId,
    #[serde(default)]
    url: String,
}

impl Protocol for Arc<Targets> {
    fn receive(&self, message: &[u8]) {
        let method =
            message.strip_prefix(br#"{"method":""#).and_then(|rest| rest.split(|byte| *byte == b'"').next());
        if !method.is_some_and(|method| is_noise(method, self.reports_errors)) {
            self.take(message);
        }
    }

    fn disconnected(&self) {
        self.end();
    }

    fn greet(&self) -> Sent<String> {
        #[derive(Deserialize)]
        struct Version {
            product: String,
        }
        let version = self.link.request::<Version>(None, "Browser.getVersion", json!({}));
        Box::pin(async { Ok(version.await?.product) })
    }

    fn follow_tabs(&self, is_ours: bool) -> Sent<()> {
        let following = self.link.order(None, "Target.setAutoAttach", Targets::auto_attach(&["page"]));
        if is_ours {
            self.link.send(None, "Browser.setDownloadBehavior", json!({"behavior": "deny"}));
        }
        following
    }

    fn hold_all_requests(&self) -> Sent<()> {
        // A tab's own interception misses shared and service workers, and what is sent as the tab closes.
        self.link.order(None, "Fetch.enable", json!({}))
    }

    fn new_context(&self) -> Sent<Context> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }
        let link = self.link.clone();
        Box::pin(async move {
            let created: Created =
                link.request(None, "Target.createBrowserContext", json!({"disposeOnDetach": true})).await?;
            let id = created.browser_context_id;
            link.send(
                None,
                "Browser.setDownloadBehavior",
                json!({"behavior": "deny", "browserContextId": id}),
            );
            Ok(Context {
                disposal: ("Target.disposeBrowserContext", json!({"browserContextId": id})),
                link,
                id,
            })
        })
    }

    fn new_tab<'a>(&'a self, context: Option<&'a Context>) -> BoxFuture<'a, Result<Tab, Error>> {
        Box::pin(async move {
            let expectation = self.expect();
            let mut params = json!({"url": "about:blank"});
            if let Some(context) = context {
                params["browserContextId"] = context.id.clone().into();
            }
            let created: Target = self.link.request(None, "Target.createTarget", params).await?;
            expectation.claim(created.target_id)
        })
    }

    fn existing_tab<'a>(&'a self, url: &'a Url) -> BoxFuture<'a, Result<Option<Tab>, Error>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct All {
            target_infos: Vec<Target>,
        }
        Box::pin(async move {
            let all: All =
                self.link.request(None, "Target.getTargets", json!({"filter": [{"type": "page"}]})).await?;
            let is_there =
                |tab: &Target| tab.url == url.as_str() || tab.url.split('#').next() == Some(url.as_str());
            let mut tabs = all.target_infos.into_iter();
            let Some(found) = tabs.find(|tab| is_there(tab) && !self.is_attached(&tab.target_id)) else {
                return Ok(None);
            };
            let expectation = self.expect();
            self.link
                .order(None, "Target.attachToTarget", json!({"targetId": found.target_id, "flatten": true}))
                .await?;
            expectation.claim(found.target_id).map(Some)
        })
    }

    fn quit(&self) -> Sent<()> {
        self.link.order(None, "Browser.close", json!({}))
    }
}
