//! A running browser: one that we started, or one that we are connected to.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::task::AbortHandle;
use tokio::time::timeout;
use url::Url;

use crate::bidi::Contexts;
use crate::cdp::{self, Targets, pipe};
use crate::launch::{Channel, Process};
use crate::link::Link;
use crate::{Error, Launch, Sent, Tab, TabSetup, socket};

const START_LIMIT: Duration = Duration::from_secs(60);
/// How long a browser gets to write out a profile that is kept, or to close our tabs.
const CLOSE_LIMIT: Duration = Duration::from_secs(10);

/// A browser's commands in one protocol.
pub(crate) trait Protocol: Send + Sync {
    /// Takes one message from the browser, as JSON.
    fn receive(&self, message: &[u8]);
    fn disconnected(&self);
    /// Gives the browser's name and version.
    fn greet(&self) -> Sent<String>;
    /// Has new tabs reported. In a browser of our own, pages also lose the means to put files on the user's disk.
    fn follow_tabs(&self, is_ours: bool) -> Sent<()>;
    /// Has every request wait for the [`WriteGuard`](crate::WriteGuard).
    fn hold_all_requests(&self) -> Sent<()>;
    fn new_context(&self) -> Sent<Context>;
    fn new_tab<'a>(&'a self, context: Option<&'a Context>) -> BoxFuture<'a, Result<Tab, Error>>;
    fn existing_tab<'a>(&'a self, url: &'a Url) -> BoxFuture<'a, Result<Option<Tab>, Error>>;
    fn quit(&self) -> Sent<()>;
}

/// A browser. Dropping it ends one that we started; [`Browser::close`] also waits for that.
pub struct Browser {
    link: Arc<Link>,
    protocol: Arc<dyn Protocol>,
    /// `None` for someone else's browser.
    process: Option<Arc<Process>>,
    connection: AbortHandle,
    /// Its sender goes with the connection.
    connected: watch::Receiver<()>,
    product: String,
    first_tab: Mutex<Option<Tab>>,
}

/// Tabs that share cookies and storage with each other, and with no others. Dropping it closes them.
pub struct Context {
    pub(crate) link: Arc<Link>,
    pub(crate) id: String,
    pub(crate) disposal: (&'static str, Value),
}

impl Browser {
    /// Starts a browser, or connects to the one that `launch` names, and waits for its first answer.
    pub async fn launch(launch: &Launch, setup: &TabSetup) -> Result<Self, Error> {
        let mut browser = Self::reach(launch, setup, None).await?;
        let start = async {
            let product = browser.protocol.greet();
            // Chromium takes all three at once, and makes the first tab without a pause once it is up.
            if browser.link.is_cdp && browser.process.is_some() && !launch.headed {
                drop(browser.protocol.follow_tabs(true));
                let first_tab = browser.protocol.new_tab(None).await.ok();
                return Ok((product.await?, first_tab));
            }
            let product = product.await?;
            browser.protocol.follow_tabs(browser.process.is_some()).await.map(|()| (product, None))
        };
        let (product, first_tab) = browser.started(start).await?;
        (browser.product, browser.first_tab) = (product, Mutex::new(first_tab));
        if setup.write_guard.is_some() {
            browser.protocol.hold_all_requests().await?;
        }
        Ok(browser)
    }

    /// Starts a browser that shows `url` to a person. No tab is attached to.
    pub async fn show(launch: &Launch, url: &Url) -> Result<Self, Error> {
        let mut browser = Self::reach(launch, &TabSetup::default(), Some(url)).await?;
        browser.product = browser.started(browser.protocol.greet()).await?;
        Ok(browser)
    }

    async fn reach(launch: &Launch, setup: &TabSetup, shown: Option<&Url>) -> Result<Self, Error> {
        let (process, channel) = match &launch.running {
            Some(endpoint) => (None, Channel::Cdp(endpoint.clone())),
            None => {
                let (process, channel) = Process::spawn(launch, shown, START_LIMIT).await?;
                (Some(Arc::new(process)), channel)
            }
        };
        let is_bidi = matches!(channel, Channel::Bidi(_));
        let (link, outgoing) = Link::new(!is_bidi);
        let protocol: Arc<dyn Protocol> = if is_bidi {
            Arc::new(Contexts::new(link.clone(), setup))
        } else {
            Arc::new(Targets::new(link.clone(), setup))
        };
        let (receiver, reports_errors) = (protocol.clone(), setup.reports_errors);
        let receive = move |message: &[u8]| receiver.receive(message);
        let carry: BoxFuture<'static, ()> = match channel {
            Channel::Pipe(commands, replies) => Box::pin(async move {
                let write = async { (pipe::write(commands, outgoing).await, std::future::pending().await).1 };
                tokio::select! {
                    biased;
                    _ = pipe::read(replies, |method| cdp::is_noise(method, reports_errors), receive) => {}
                    () = write => {}
                }
            }),
            Channel::Cdp(endpoint) | Channel::Bidi(endpoint) => {
                Box::pin(socket::carry(socket::connect(&endpoint, START_LIMIT).await?, outgoing, receive))
            }
        };
        let (connection, connected) = watch::channel(());
        let (ending, ended) = (protocol.clone(), process.clone());
        let task = tokio::spawn(async move {
            carry.await;
            ending.disconnected();
            drop(connection);
            ended.iter().for_each(|process| process.abandon());
        });
        Ok(Self {
            link,
            protocol,
            process,
            connection: task.abort_handle(),
            connected,
            product: String::new(),
            first_tab: Mutex::default(),
        })
    }

    async fn started<T>(&self, start: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        match (timeout(START_LIMIT, start).await.unwrap_or(Err(Error::Gone)), &self.process) {
            (Err(Error::Gone), Some(process)) => Err(process.failure().await),
            (result, _) => result,
        }
    }

    /// The browser's name and version, such as `Chrome/156.0.8078.73`.
    pub fn product(&self) -> &str {
        &self.product
    }

    /// Whether it still runs.
    pub fn is_alive(&self) -> bool {
        !self.link.is_closed()
    }

    /// Waits until it has ended, or our connection to it has.
    pub async fn ended(&self) {
        let _ = self.connected.clone().changed().await;
    }

    /// Makes a context of its own.
    pub async fn new_context(&self) -> Result<Context, Error> {
        self.protocol.new_context().await
    }

    /// Opens a blank tab, which waits for [`start`](crate::TabControl::start).
    pub async fn new_tab(&self, context: Option<&Context>) -> Result<Tab, Error> {
        let ready = self.first_tab.lock().await.take_if(|_| context.is_none());
        match ready {
            Some(tab) => Ok(tab),
            None => self.protocol.new_tab(context).await,
        }
    }

    /// A tab that someone else has open at `url`. Any fragment will do, unless `url` has one.
    pub async fn existing_tab(&self, url: &Url) -> Result<Option<Tab>, Error> {
        self.protocol.existing_tab(url).await
    }

    /// Ends a browser that we started, and returns when neither it nor a throwaway profile is left.
    /// Any other is only left, once it has taken our last commands.
    pub async fn close(&self) {
        match &self.process {
            Some(process) if process.keeps_profile() => {
                drop(timeout(CLOSE_LIMIT, self.protocol.quit()).await)
            }
            Some(_) => {}
            None => drop(timeout(CLOSE_LIMIT, self.protocol.greet()).await),
        }
        self.let_go();
        if let Some(process) = &self.process {
            process.end().await;
        }
    }

    fn let_go(&self) {
        if let Some(process) = &self.process {
            // Given the time by its guard, a browser writes out its profile.
            drop(self.protocol.quit());
            process.abandon();
        } else {
            self.connection.abort();
            self.link.close();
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
        self.link.send(None, self.disposal.0, self.disposal.1.take());
    }
}
