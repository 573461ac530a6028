//! The shell's pages. Those with equal settings share a host, and so a browser.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use toolpage_core::Listing;
use toolpage_host::{Error, Handles, Host, Page, Target, Timing, lock};

use super::OpenPage;
use crate::cli::failure::Failure;
use crate::cli::settings::Settings;

pub struct Pages {
    handles: Handles,
    /// A group is in use for as long as someone else holds it.
    groups: Mutex<Vec<Arc<Group>>>,
}

struct Group {
    settings: Settings,
    host: Host,
}

fn summary(page: &Page) -> OpenPage {
    OpenPage { page: page.handle().to_owned(), url: page.url(), tools: page.current_tools().len() }
}

impl Pages {
    pub fn new(handles: Handles) -> Self {
        Self { handles, groups: Mutex::default() }
    }

    pub fn hosts(&self) -> Vec<Host> {
        lock(&self.groups).iter().map(|group| group.host.clone()).collect()
    }

    pub fn all(&self) -> Vec<Page> {
        let mut pages: Vec<_> = self.hosts().iter().flat_map(Host::pages).collect();
        pages.sort_by(|a, b| (a.handle().len(), a.handle()).cmp(&(b.handle().len(), b.handle())));
        pages
    }

    pub fn list(&self) -> Vec<OpenPage> {
        self.all().iter().map(summary).collect()
    }

    fn group(&self, settings: Settings) -> Result<Arc<Group>, Error> {
        let mut groups = lock(&self.groups);
        if let Some(group) = groups.iter().find(|group| group.settings == settings) {
            return Ok(group.clone());
        }
        let group = Arc::new(Group { host: Host::new(settings.options(self.handles.clone()))?, settings });
        groups.push(group.clone());
        Ok(group)
    }

    pub async fn open(
        &self,
        target: &Target,
        settings: Settings,
        timing: Timing,
        idle: Option<Duration>,
    ) -> Result<Listing, Error> {
        let group = self.group(settings)?;
        let page = group.host.open_or_adopt(target, timing).await?;
        idle.into_iter().for_each(|idle| page.close_when_unused(idle));
        page.listing().await
    }

    /// Finds a page for use. `named` has to agree with the settings that it was opened with.
    pub fn find(&self, handle: &str, named: Option<&Settings>) -> Result<Page, Failure> {
        for group in lock(&self.groups).iter() {
            let page = match group.host.page(Some(handle)) {
                Err(Error::NoSuchPage { .. }) => continue,
                page => page?,
            };
            if let Some(flag) = named.and_then(|named| group.settings.conflict(named)) {
                return Err(Failure::misuse(format!(
                    "{handle} was opened with another {flag}, which is fixed at `open`. Leave it out, or open the page again with it."
                )));
            }
            return Ok(page);
        }
        Err(Error::NoSuchPage { handle: handle.to_owned(), open: self.handles() }.into())
    }

    fn handles(&self) -> Vec<String> {
        self.all().iter().map(|page| page.handle().to_owned()).collect()
    }

    /// Closes the page with a handle, those at an address, or else the only one.
    pub async fn close(&self, which: Option<&str>) -> Result<Vec<OpenPage>, Failure> {
        let mut pages = self.all();
        match which {
            None if pages.len() > 1 => return Err(Error::WhichPage(self.handles()).into()),
            None => {}
            Some(which) => {
                let address = Target::web(which).map(|target| target.to_string()).unwrap_or_default();
                pages.retain(|page| page.handle() == which || page.url() == address);
                if pages.is_empty() {
                    return Err(Error::NoSuchPage { handle: which.to_owned(), open: self.handles() }.into());
                }
            }
        }
        Ok(self.close_these(&pages).await)
    }

    pub async fn close_all(&self) -> Vec<OpenPage> {
        self.close_these(&self.all()).await
    }

    async fn close_these(&self, pages: &[Page]) -> Vec<OpenPage> {
        let closed = pages.iter().map(summary).collect();
        pages.iter().for_each(Page::close);
        self.end_unused_browsers().await;
        closed
    }

    pub async fn end_unused_browsers(&self) {
        let is_unused =
            |group: &mut Arc<Group>| Arc::strong_count(group) == 1 && group.host.pages().is_empty();
        let unused: Vec<_> = lock(&self.groups).extract_if(.., is_unused).collect();
        for group in unused {
            group.host.shutdown().await;
        }
    }
}
