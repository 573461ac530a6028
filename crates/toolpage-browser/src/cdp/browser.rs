//! A running browser.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::timeout;

use super::link::Link;
use super::targets::Targets;
use super::{Tab, events, pipe};
use crate::launch::Process;
use crate::{Error, FrameId, Launch, TabSetup};

const START_LIMIT: Duration = Duration::from_secs(60);
/// How long a browser gets to write out a profile that is kept.
const SAVE_LIMIT: Duration = Duration::from_secs(10);

/// A browser that we started. Dropping it ends it; [`Browser::close`] also waits for that.
pub struct Browser {
    targets: Arc<Targets>,
    process: Arc<Process>,
    product: String,
}

/// Tabs that share cookies and storage with each other, and with no others.
#[derive(Debug, Clone, Deserialize)]
pub struct Context {
    #[serde(rename = "browserContextId")]
    id: String,
}

#[derive(Deserialize)]
struct Version {
    product: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    target_id: FrameId,
}

impl Browser {
    /// Starts a browser, and waits for its first answer.
    pub async fn launch(launch: &Launch, setup: &TabSetup) -> Result<Self, Error> {
        let (process, commands, replies) = Process::spawn(launch)?;
        let (link, outgoing) = Link::new();
        let targets = Targets::new(link.clone(), setup);
        let mut browser =
            Self { targets: targets.clone(), process: Arc::new(process), product: String::new() };
        let process = browser.process.clone();
        tokio::spawn(pipe::write(commands, outgoing));
        tokio::spawn(async move {
            pipe::read(replies, events::is_wanted, |message| targets.receive(message)).await;
            targets.close();
            process.end().await;
        });

        link.send(None, "Target.setAutoAttach", Targets::auto_attach("page"));
        // A page must not be able to put files on the user's disk.
        link.send(None, "Browser.setDownloadBehavior", json!({"behavior": "deny"}));
        match timeout(START_LIMIT, link.request::<Version>(None, "Browser.getVersion", json!({}))).await {
            Ok(Ok(version)) => browser.product = version.product,
            _ => return Err(browser.process.failure().await),
        }
        Ok(browser)
    }

    /// The browser's name and version, such as `Chrome/156.0.8078.73`.
    pub fn product(&self) -> &str {
        &self.product
    }

    /// Whether it still runs.
    pub fn is_alive(&self) -> bool {
        !self.targets.link.is_closed()
    }

    /// Makes a context of its own, which lasts until [`Browser::close_context`].
    pub async fn new_context(&self) -> Result<Context, Error> {
        let link = &self.targets.link;
        let context: Context =
            link.request(None, "Target.createBrowserContext", json!({"disposeOnDetach": true})).await?;
        link.send(
            None,
            "Browser.setDownloadBehavior",
            json!({"behavior": "deny", "browserContextId": context.id}),
        );
        Ok(context)
    }

    /// Closes a context's tabs and forgets its data.
    pub fn close_context(&self, context: &Context) {
        self.targets.link.send(None, "Target.disposeBrowserContext", json!({"browserContextId": context.id}));
    }

    /// Opens a blank tab, paused until [`Tab::start`].
    pub async fn new_tab(&self, context: Option<&Context>) -> Result<Tab, Error> {
        let expectation = self.targets.expect();
        let mut params = json!({"url": "about:blank"});
        if let Some(context) = context {
            params["browserContextId"] = context.id.clone().into();
        }
        let created: Created = self.targets.link.request(None, "Target.createTarget", params).await?;
        expectation.claim(created.target_id)
    }

    /// Ends the browser, and returns when neither it nor a throwaway profile is left.
    pub async fn close(&self) {
        if self.process.keeps_profile() {
            let _ = timeout(
                SAVE_LIMIT,
                self.targets.link.request::<IgnoredAny>(None, "Browser.close", json!({})),
            )
            .await;
        }
        self.process.end().await;
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.process.abandon();
    }
}
