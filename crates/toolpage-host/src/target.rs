//! What a person names as a page: an address, or a local file or folder.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use toolpage_core::address::{AddressError, parse_web};
use toolpage_query::manifest::LINKED;
use url::Url;

use crate::Error;

/// A page to open.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// An address.
    Url(Url),
    /// A local page, whose folder is served on loopback while the page is open.
    Local {
        /// The folder.
        root: PathBuf,
        /// The file in it, or empty for its `index.html`.
        file: String,
        /// A query or fragment with its `?` or `#`, or empty.
        suffix: String,
    },
}

pub(crate) fn is_json(path: &str) -> bool {
    path.ends_with(".json")
}

impl Target {
    /// Reads an address that an agent gave. Only http and https will do.
    pub fn web(text: &str) -> Result<Self, AddressError> {
        parse_web(text).map(Self::Url)
    }

    /// Whether it is taken for a site's manifest, which needs no browser: its name ends in `.json`.
    pub fn is_manifest(&self) -> bool {
        match self {
            Self::Url(url) => matches!(url.scheme(), "http" | "https") && is_json(url.path()),
            Self::Local { file, .. } => is_json(file),
        }
    }

    fn local(path: &Path, suffix: &str) -> Result<Self, Error> {
        let path = path.canonicalize().map_err(Error::file(path))?;
        let (root, file) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => {
                (folder.to_owned(), name.to_string_lossy().into_owned())
            }
            // A site's manifests are of use without a home page.
            _ if ["index.html", ".well-known", LINKED].iter().any(|name| path.join(name).exists()) => {
                (path, String::new())
            }
            _ => return Err(Error::NoIndex(path)),
        };
        Ok(Self::Local { root, file, suffix: suffix.to_owned() })
    }
}

/// Reads what a person typed. A path that exists wins over a host name that is spelt the same.
impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let splits = std::iter::once(text.len()).chain(text.match_indices(['?', '#']).map(|(at, _)| at));
        if let Some((path, suffix)) =
            splits.map(|at| text.split_at(at)).find(|(path, _)| Path::new(path).exists())
        {
            return Self::local(Path::new(path), suffix);
        }
        match Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "file" | "about" | "data" | "chrome") => Ok(Self::Url(url)),
            _ => Self::web(text).map_err(|_| Error::NoSuchTarget(text.to_owned())),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url(url) => url.fmt(f),
            Self::Local { root, file, suffix } => write!(f, "{}{suffix}", root.join(file).display()),
        }
    }
}
