//! A host's browser: started when first needed, again after it dies, and closed when it has been idle.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use toolpage_browser::{Browser, Error, Launch, TabSetup};

use crate::{Options, RuntimeChoice, bridge};

/// A browser without pages holds hundreds of megabytes, and starts again in a fraction of a second.
const IDLE_LIMIT: Duration = Duration::from_secs(5 * 60);

pub(crate) struct BrowserSlot {
    launch: Launch,
    setup: TabSetup,
    current: Mutex<Option<Arc<Browser>>>,
}

impl BrowserSlot {
    pub fn new(options: &Options, audit: Option<bridge::Audit>) -> Arc<Self> {
        Arc::new(Self {
            launch: Launch {
                refuses_origins: !options.policy.allowed_origins.is_empty(),
                without_webmcp: options.runtime == RuntimeChoice::Polyfill,
                ..options.launch.clone()
            },
            setup: bridge::setup(options, audit),
            current: Mutex::default(),
        })
    }

    /// The running browser. It counts as in use for as long as the result is held.
    pub async fn get(self: &Arc<Self>) -> Result<Arc<Browser>, Error> {
        let mut current = self.current.lock().await;
        if let Some(browser) = current.as_ref().filter(|browser| browser.is_alive()) {
            return Ok(browser.clone());
        }
        if let Some(dead) = current.take() {
            dead.close().await;
        }
        let browser = Arc::new(Browser::launch(&self.launch, &self.setup).await?);
        self.close_when_idle(&browser);
        Ok(current.insert(browser).clone())
    }

    fn close_when_idle(self: &Arc<Self>, browser: &Arc<Browser>) {
        let (slot, browser) = (Arc::downgrade(self), Arc::downgrade(browser));
        tokio::spawn(async move {
            let mut was_idle = false;
            while browser.strong_count() > 0 {
                tokio::time::sleep(IDLE_LIMIT / 2).await;
                let Some(slot) = slot.upgrade() else { return };
                let mut current = slot.current.lock().await;
                let is_idle = browser.strong_count() == 1;
                if let Some(idle) =
                    current.take_if(|held| was_idle && is_idle && Arc::as_ptr(held) == browser.as_ptr())
                {
                    idle.close().await;
                }
                was_idle = is_idle;
            }
        });
    }

    pub async fn close(&self) {
        let mut current = self.current.lock().await;
        if let Some(browser) = current.take() {
            browser.close().await;
        }
    }
}
