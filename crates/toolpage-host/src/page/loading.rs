//! Waiting for a document to arrive.

use tokio::time::{Instant, timeout_at};
use toolpage_browser::FrameId;
use url::Url;

use super::{Navigation, Page, Settling};
use crate::{BrowserError, Error, LoadFailure, Timing};

impl Page {
    /// Loads a document for the page's caller, and waits until it has settled.
    pub(crate) async fn load(&self, url: &Url, timing: Timing, expects_tools: bool) -> Result<(), Error> {
        self.arrive(url, self.tab().navigate(url.as_str()), timing, expects_tools).await?;
        self.tab().forget_history();
        self.news();
        let state = self.state();
        // Some hosts serve a working app with status 404.
        match state.top().navigation.as_ref().and_then(Navigation::error_status) {
            Some(status) if state.catalog().tools.is_empty() => {
                Err(Error::Load { url: state.top().url.clone(), failure: LoadFailure::Status(status) })
            }
            _ => Ok(()),
        }
    }

    /// Waits until a navigation to `url` has been `started`, has ended, and has settled.
    pub(super) async fn arrive(
        &self,
        url: &Url,
        started: impl Future<Output = Result<(), BrowserError>>,
        timing: Timing,
        expects_tools: bool,
    ) -> Result<(), Error> {
        let deadline = Instant::now() + timing.timeout;
        let failed = |url: &str, failure| Error::Load { url: url.to_owned(), failure };
        let arrive = async {
            started.await?;
            Ok::<_, Error>(self.navigation_end(self.tab().frame()).await)
        };
        let arrival = timeout_at(deadline, arrive)
            .await
            .map_err(|_| failed(url.as_str(), LoadFailure::Timeout(timing.timeout)))?;
        self.check_open()?;
        if let Some(navigation) = arrival?
            && let Some(failure) = navigation.failure()
        {
            return Err(failed(&navigation.url, failure));
        }
        self.settle(&Settling {
            wait: timing.wait,
            limit: deadline.max(Instant::now() + timing.wait),
            wanted: None,
            expects_tools,
        })
        .await;
        self.check_open()
    }

    /// Waits until the frame's navigation is no longer under way. `None` if it or the frame has gone.
    pub(crate) async fn navigation_end(&self, frame: &FrameId) -> Option<Navigation> {
        let mut changes = self.0.state.subscribe();
        loop {
            let expires = {
                let state = changes.borrow_and_update();
                let navigation =
                    state.frames.get(frame).filter(|_| state.gone.is_none())?.navigation.as_ref()?;
                if !navigation.is_under_way() {
                    return Some(navigation.clone());
                }
                navigation.expires()
            };
            match expires {
                Some(expires) => drop(timeout_at(expires, changes.changed()).await),
                None => drop(changes.changed().await),
            }
        }
    }
}
