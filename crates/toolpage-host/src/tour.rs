//! Going through many pages of one site, in tabs that are used again.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use crate::fetch::Wanted;
use crate::host::Reached;
use crate::{Error, Host, Page, Target};

/// One site of a host's. A local folder is served once, for all of its pages.
pub struct Tour {
    host: Host,
    site: Reached,
}

impl Host {
    /// Begins a tour of the site that `target` is on.
    pub async fn tour(&self, target: &Target) -> Result<Tour, Error> {
        Ok(Tour { host: self.clone(), site: self.reach(target).await? })
    }
}

impl Tour {
    /// The address of the target itself.
    pub fn start(&self) -> &Url {
        &self.site.url
    }

    /// A blank page, for [`Page::visit`].
    pub async fn tab(&self) -> Result<Page, Error> {
        self.host.open_blank(&self.site).await
    }

    /// The address of a file in a local target's folder.
    pub fn address_of(&self, file: &str) -> Option<Url> {
        Some(self.site.folder.as_ref()?.url(file, ""))
    }

    /// The local file that is served at `url`.
    pub async fn file_at(&self, url: &Url) -> Option<PathBuf> {
        self.site.folder.as_ref()?.file_at(url).await
    }

    /// What is at `url`, if it is whole within `limit` bytes. It is fetched without cookies, and from no other origin.
    pub async fn read(&self, url: &Url, limit: usize, timeout: Duration) -> Option<Vec<u8>> {
        if self.site.folder.is_some() {
            let file = self.file_at(url).await?;
            file.metadata().ok().filter(|about| about.is_file() && about.len() <= limit as u64)?;
            return tokio::fs::read(file).await.ok();
        }
        let fetcher = self.host.fetcher(&Target::Url(url.clone())).0.kept_to(url);
        let (_, fetched) =
            tokio::time::timeout(timeout, fetcher.get(url, Wanted::up_to(limit))).await.ok()?.ok()?;
        fetched.whole(limit).ok()
    }
}
