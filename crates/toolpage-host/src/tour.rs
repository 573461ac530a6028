//! Going through many pages of one site, in tabs that are used again.

use std::path::PathBuf;
use std::time::Duration;

use tokio::fs::File;
use tokio::io::AsyncReadExt;
use url::Url;

use crate::fetch::{FetchFailure, Wanted};
use crate::host::Reached;
use crate::{Error, Host, Page, Target};

/// One site of a host's. A local folder is served once, for all of its pages.
pub struct Tour {
    host: Host,
    site: Reached,
}

/// Why [`Tour::read`] has no whole file.
#[derive(Debug, thiserror::Error)]
pub enum Unread {
    /// The site has no such file to give.
    #[error("it is not there")]
    Missing,
    /// The server or the network failed, so there may be one.
    #[error("the server did not answer")]
    Unreachable,
    /// It is over the limit, and starts with this.
    #[error("it is too large")]
    Cut(Vec<u8>),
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
    pub async fn read(&self, url: &Url, limit: usize, timeout: Duration) -> Result<Vec<u8>, Unread> {
        let mut body = if self.site.folder.is_some() {
            let file = self.file_at(url).await.filter(|file| file.is_file()).ok_or(Unread::Missing)?;
            let mut body = Vec::new();
            let read = async { File::open(file).await?.take(limit as u64 + 1).read_to_end(&mut body).await };
            read.await.map_err(|_| Unread::Unreachable)?;
            body
        } else {
            let fetcher = self.host.fetcher(&Target::Url(url.clone())).0.kept_to(url);
            match tokio::time::timeout(timeout, fetcher.get(url, Wanted::up_to(limit))).await {
                Ok(Ok((_, fetched))) if fetched.is_ok() => fetched.body,
                Ok(Ok((_, fetched))) if fetched.status < 500 => return Err(Unread::Missing),
                Ok(Err(error)) if !matches!(error.failure, FetchFailure::Network(_)) => {
                    return Err(Unread::Missing);
                }
                _ => return Err(Unread::Unreachable),
            }
        };
        if body.len() > limit {
            body.truncate(limit);
            return Err(Unread::Cut(body));
        }
        Ok(body)
    }
}
