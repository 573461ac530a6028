//! Loading one page after another in the same few tabs.

use std::collections::HashMap;
use std::sync::Mutex;

use toolpage_host::{Error, LoadFailure, Page, Timing, Tour, lock};
use url::Url;

use crate::evidence::PageEvidence;

/// Why a page gave no evidence.
#[derive(Debug, thiserror::Error)]
pub enum VisitError {
    /// It did not load, or there is no browser.
    #[error(transparent)]
    Host(#[from] Error),
    /// It loaded, and then said nothing.
    #[error("{0} does not answer. Look for a script that never ends, or allow longer with --timeout.")]
    Silent(String),
}

impl VisitError {
    /// Whether the address merely is not one of the site's pages: a download, or a way to another site.
    pub(super) fn is_no_page(&self) -> bool {
        matches!(
            self,
            Self::Host(Error::Load { failure: LoadFailure::NotAPage(_) | LoadFailure::Refused(_), .. })
        )
    }

    /// Whether `asked` led on to another address, which does not exist.
    pub(super) fn is_missing_other_than(&self, asked: &Url) -> bool {
        let is_other = |url: &str| Url::parse(url).is_ok_and(|url| url.path() != asked.path());
        matches!(self, Self::Host(Error::Load { url, failure: LoadFailure::Status(404) }) if is_other(url))
    }

    /// Whether the server gave the verdict, so that another tab would fare no better.
    fn is_final(&self) -> bool {
        self.is_no_page() || matches!(self, Self::Host(Error::Load { failure: LoadFailure::Status(_), .. }))
    }
}

pub struct Visitor<'a> {
    tour: &'a Tour,
    timing: Timing,
    idle: Mutex<Vec<Page>>,
    /// For each script of the pages that were waited for, whether that wait has ever brought tools.
    waited: Mutex<HashMap<String, bool>>,
}

impl<'a> Visitor<'a> {
    pub fn new(tour: &'a Tour, timing: Timing) -> Self {
        Self { tour, timing, idle: Mutex::default(), waited: Mutex::default() }
    }

    async fn tab(&self) -> Result<Page, Error> {
        let idle = lock(&self.idle).pop().filter(|page| !page.is_closed());
        match idle {
            Some(page) => Ok(page),
            None => self.tour.tab().await,
        }
    }

    /// Closes the tabs that are not in use, so that nothing runs in them.
    pub fn close_idle(&self) {
        lock(&self.idle).drain(..).for_each(|page| page.close());
    }

    /// Looks at `url`, going to no other origin than `kept_to`. Only a page that a person named has none.
    pub async fn visit(&self, url: &Url, kept_to: Option<&str>) -> Result<PageEvidence, VisitError> {
        let page = self.tab().await?;
        let was_used = page.url() != "about:blank";
        match self.visit_in(page, url, kept_to).await {
            // The page before may have left the tab stuck.
            Err(error) if was_used && !error.is_final() && !matches!(error, VisitError::Silent(_)) => {
                self.visit_in(self.tour.tab().await?, url, kept_to).await
            }
            result => result,
        }
    }

    async fn visit_in(
        &self,
        page: Page,
        url: &Url,
        kept_to: Option<&str>,
    ) -> Result<PageEvidence, VisitError> {
        kept_to.into_iter().for_each(|origin| page.keep_to(origin));
        let result = self.look(&page, url, kept_to.is_none()).await;
        if result.as_ref().is_err_and(|error| !error.is_final()) {
            page.close()
        } else {
            lock(&self.idle).push(page)
        }
        result
    }

    async fn look(&self, page: &Page, url: &Url, is_named: bool) -> Result<PageEvidence, VisitError> {
        page.visit(url, self.timing, is_named).await?;
        let evidence = self.observe(page).await?;
        let scripts = || {
            evidence
                .frames
                .iter()
                .flat_map(|frame| &frame.seen.scripts)
                .map(|url| url.split('?').next().unwrap_or(url))
        };
        // A clock or a poll would make each page with no tools take all of `--wait`, so scripts get one chance.
        let may_bring_tools = evidence.frames.iter().any(|frame| frame.seen.mentions_api)
            || scripts().any(|script| lock(&self.waited).get(script) != Some(&false));
        if !evidence.tools.is_empty() || !may_bring_tools {
            return Ok(evidence);
        }
        let has_tools = !page.tools(self.timing).await?.tools.is_empty();
        scripts().for_each(|script| *lock(&self.waited).entry(script.to_owned()).or_default() |= has_tools);
        self.observe(page).await
    }

    async fn observe(&self, page: &Page) -> Result<PageEvidence, VisitError> {
        if let Some(evidence) = PageEvidence::of(page, self.timing).await {
            return Ok(evidence);
        }
        // It may have gone on to another document just then.
        let brief =
            Timing { timeout: self.timing.wait.max(std::time::Duration::from_secs(1)), ..self.timing };
        page.tools(brief).await?;
        PageEvidence::of(page, brief).await.ok_or_else(|| VisitError::Silent(page.url()))
    }
}
