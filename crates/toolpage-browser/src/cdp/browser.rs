//! A running browser: one that we started, or one that we are connected to.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::sync::{Mutex, watch};
use tokio::task::AbortHandle;
use tokio::time::timeout;
use url::Url;

use super::link::Link;
use super::targets::Targets;
use super::{Tab, events, pipe, socket};
use crate::launch::Process;
use crate::{Error, FrameId, Launch, TabSetup};

const START_LIMIT: Duration = Duration::from_secs(60);
/// How long a browser gets to write out a profile that is kept, or to close our tabs.
const CLOSE_LIMIT: Duration = Duration::from_secs(10);

/// A browser. Dropping it ends one that we started; [`Browser::close`] also waits for that.
pub struct Browser {
    targets: Arc<Targets>,
    owner: Owner,
    /// Its sender goes with the connection.
    connected: watch::Receiver<()>,
    product: String,
    first_tab: Mutex<Option<Tab>>,
}

enum Owner {
    Us(Arc<Process>),
    /// Aborting the task disconnects.
    Another(AbortHandle),
}

/// Tabs that share cookies and storage with each other, and with no others. Dropping it closes them.
pub struct Context {
    link: Arc<Link>,
    id: String,
}

#[derive(Deserialize)]
struct Version {
    product: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Target {
    target_id: FrameId,
    #[serde(default)]
    url: String,
}

impl Browser {
    /// Starts a browser, or connects to the one that `launch` names, and waits for its first answer.
    pub async fn launch(launch: &Launch, setup: &TabSetup) -> Result<Self, Error> {
        let mut browser = match &launch.running {
            Some(endpoint) => Self::connect(endpoint, setup).await?,
            None => Self::spawn(launch, setup, None)?,
        };
        browser.link().send(None, "Target.setAutoAttach", Targets::auto_attach(&["page"]));
        if launch.running.is_none() {
            // A page must not be able to put files on the user's disk.
            browser.link().send(None, "Browser.setDownloadBehavior", json!({"behavior": "deny"}));
        }
        // Asked for now, the first tab is made without a pause once the browser is up.
        let first_tab = async {
            if launch.running.is_none() && !launch.headed {
                browser.create_tab(None).await.ok()
            } else {
                None
            }
        };
        let (product, first_tab) = tokio::join!(browser.answer(), timeout(START_LIMIT, first_tab));
        (browser.product, browser.first_tab) = (product?, Mutex::new(first_tab.ok().flatten()));
        Ok(browser)
    }

    /// Starts a browser that shows `url` to a person. No tab is attached to, so sites see an ordinary browser.
    pub async fn show(launch: &Launch, url: &Url) -> Result<Self, Error> {
        let mut browser = Self::spawn(launch, &TabSetup::default(), Some(url))?;
        browser.product = browser.answer().await?;
        Ok(browser)
    }

    fn spawn(launch: &Launch, setup: &TabSetup, shown: Option<&Url>) -> Result<Self, Error> {
        let (process, commands, replies) = Process::spawn(launch, shown)?;
        let (link, outgoing) = Link::new();
        let (targets, process) = (Targets::new(link, setup), Arc::new(process));
        let (connection, connected) = watch::channel(());
        let browser = Self {
            targets: targets.clone(),
            owner: Owner::Us(process.clone()),
            connected,
            product: String::new(),
            first_tab: Mutex::default(),
        };
        let writer = tokio::spawn(pipe::write(commands, outgoing));
        tokio::spawn(async move {
            pipe::read(replies, events::is_noise, |message| targets.receive(message)).await;
            targets.close();
            writer.abort();
            drop(connection);
            process.end().await;
        });
        Ok(browser)
    }

    async fn connect(endpoint: &Url, setup: &TabSetup) -> Result<Self, Error> {
        let silent = || Error::Unreachable {
            endpoint: endpoint.origin().ascii_serialization(),
            reason: "no answer came".to_owned(),
        };
        let socket = timeout(START_LIMIT, socket::connect(endpoint)).await.map_err(|_| silent())??;
        let (link, outgoing) = Link::new();
        let targets = Targets::new(link, setup);
        let (connection, connected) = watch::channel(());
        let receiver = targets.clone();
        let task = tokio::spawn(async move {
            socket::carry(socket, outgoing, |message| {
                if !message.strip_prefix(br#"{"method":""#).is_some_and(events::is_noise) {
                    receiver.receive(message)
                }
            })
            .await;
            receiver.close();
            drop(connection);
        });
        Ok(Self {
            targets,
            owner: Owner::Another(task.abort_handle()),
            connected,
            product: String::new(),
            first_tab: Mutex::default(),
        })
    }

    /// Waits for the browser's first answer, which is its name and version.
    async fn answer(&self) -> Result<String, Error> {
        match (
            timeout(START_LIMIT, self.link().request::<Version>(None, "Browser.getVersion", json!({}))).await,
            &self.owner,
        ) {
            (Ok(Ok(version)), _) => Ok(version.product),
            (_, Owner::Us(process)) => Err(process.failure().await),
            (_, Owner::Another(_)) => Err(Error::Gone),
        }
    }

    fn link(&self) -> &Arc<Link> {
        &self.targets.link
    }

    /// The browser's name and version, such as `Chrome/156.0.8078.73`.
    pub fn product(&self) -> &str {
        &self.product
    }

    /// Whether it still runs.
    pub fn is_alive(&self) -> bool {
        !self.link().is_closed()
    }

    /// Waits until it has ended, or our connection to it has.
    pub async fn ended(&self) {
        let _ = self.connected.clone().changed().await;
    }

    /// Makes a context of its own.
    pub async fn new_context(&self) -> Result<Context, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }
        let link = self.link().clone();
        let created: Created =
            link.request(None, "Target.createBrowserContext", json!({"disposeOnDetach": true})).await?;
        let id = created.browser_context_id;
        link.send(None, "Browser.setDownloadBehavior", json!({"behavior": "deny", "browserContextId": id}));
        Ok(Context { link, id })
    }

    /// Opens a blank tab, paused until [`Tab::start`].
    pub async fn new_tab(&self, context: Option<&Context>) -> Result<Tab, Error> {
        let ready = self.first_tab.lock().await.take_if(|_| context.is_none());
        match ready {
            Some(tab) => Ok(tab),
            None => self.create_tab(context).await,
        }
    }

    async fn create_tab(&self, context: Option<&Context>) -> Result<Tab, Error> {
        let expectation = self.targets.expect();
        let mut params = json!({"url": "about:blank"});
        if let Some(context) = context {
            params["browserContextId"] = context.id.clone().into();
        }
        let created: Target = self.link().request(None, "Target.createTarget", params).await?;
        expectation.claim(created.target_id)
    }

    /// A tab that someone else has open at `url`. Any fragment will do, unless `url` has one.
    pub async fn existing_tab(&self, url: &Url) -> Result<Option<Tab>, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct All {
            target_infos: Vec<Target>,
        }
        let all: All =
            self.link().request(None, "Target.getTargets", json!({"filter": [{"type": "page"}]})).await?;
        let is_there =
            |tab: &Target| tab.url == url.as_str() || tab.url.split('#').next() == Some(url.as_str());
        let Some(found) = all
            .target_infos
            .into_iter()
            .find(|tab| is_there(tab) && !self.targets.is_attached(&tab.target_id))
        else {
            return Ok(None);
        };
        let expectation = self.targets.expect();
        let attach = json!({"targetId": found.target_id, "flatten": true});
        self.link().request::<IgnoredAny>(None, "Target.attachToTarget", attach).await?;
        expectation.claim(found.target_id).map(Some)
    }

    /// Ends a browser that we started, and returns when neither it nor a throwaway profile is left.
    /// Any other is only left, once it has taken our last commands.
    pub async fn close(&self) {
        let last_word = match &self.owner {
            Owner::Us(process) => process.keeps_profile().then_some("Browser.close"),
            Owner::Another(_) => Some("Browser.getVersion"),
        };
        if let Some(command) = last_word {
            let _ = timeout(CLOSE_LIMIT, self.link().request::<IgnoredAny>(None, command, json!({}))).await;
        }
        self.let_go();
        if let Owner::Us(process) = &self.owner {
            process.end().await;
        }
    }

    fn let_go(&self) {
        match &self.owner {
            Owner::Us(process) => {
                // Given the time by its guard, a browser writes out its profile.
                self.link().send(None, "Browser.close", json!({}));
                process.abandon();
            }
            Owner::Another(connection) => {
                connection.abort();
                self.link().close();
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.let_go();
    }
}

impl Context {
    /// Whether its browser still runs.
    pub fn is_alive(&self) -> bool {
        !self.link.is_closed()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.link.send(None, "Target.disposeBrowserContext", json!({"browserContextId": self.id}));
    }
}
