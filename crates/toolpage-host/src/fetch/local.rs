//! A site in a local folder, read under the rules by which it would be served.

use std::path::{Path, PathBuf};

use tokio::io::AsyncReadExt;
use url::Url;

use super::Fetched;
use crate::serving::folder::{locate, site_around};

pub(crate) struct LocalSite {
    root: PathBuf,
    /// The path that it is served under.
    pub base: String,
}

/// `file` in the canonical `folder`, or with no name the folder itself.
pub(super) fn url_of(folder: &Path, file: &str) -> Url {
    let url = if file.is_empty() {
        Url::from_directory_path(folder)
    } else {
        Url::from_file_path(folder.join(file))
    };
    url.expect("a canonical path is absolute")
}

impl LocalSite {
    /// `folder` has to be canonical.
    pub(super) fn around(folder: &Path) -> Self {
        let (root, base) = site_around(folder);
        Self { root: root.to_owned(), base }
    }

    pub(super) fn top(&self) -> Url {
        url_of(&self.root, "")
    }

    /// An absolute path of the site's, from its root.
    pub(super) fn within<'a>(&self, href: &'a str) -> Option<&'a str> {
        href.strip_prefix(&self.base).filter(|rest| !rest.starts_with('/'))
    }

    pub(super) async fn read(&self, url: &Url, limit: usize) -> Fetched {
        match self.content(url, limit).await {
            Some(body) => Fetched { status: 200, is_cut: body.len() > limit, body, ..Fetched::default() },
            None => Fetched { status: 404, ..Fetched::default() },
        }
    }

    async fn content(&self, url: &Url, limit: usize) -> Option<Vec<u8>> {
        let mut path = url.to_file_path().ok()?;
        if url.path().ends_with('/') {
            path.push("index.html");
        }
        let root = self.top().to_file_path().ok()?;
        let real = locate(&self.root, path.strip_prefix(root).ok()?).await.filter(|real| real.is_file())?;
        let mut body = Vec::new();
        tokio::fs::File::open(real).await.ok()?.take(limit as u64 + 1).read_to_end(&mut body).await.ok()?;
        Some(body)
    }
}
