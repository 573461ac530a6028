//! Why a page cannot be had, with the next step. How a call ends is a `Reply`, not an error.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use toolpage_core::address::AddressError;
use toolpage_core::limits;
use toolpage_core::text::{clip, quote};

use crate::ManifestError;

/// A page that cannot be opened or found.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The browser cannot be had.
    #[error(transparent)]
    Browser(#[from] toolpage_browser::Error),
    /// The address is malformed or refused.
    #[error(transparent)]
    Address(#[from] AddressError),
    /// The text names neither a file nor an address.
    #[error("{} is not a file, a folder, a handle or a web address. Give a URL, such as https://example.com/ or localhost:3000, or an existing path.", quote(.0))]
    NoSuchTarget(String),
    /// A folder has no page to start from.
    #[error("{} has no index.html. Name one of its HTML files instead.", .0.display())]
    NoIndex(PathBuf),
    /// The page did not load.
    #[error("{url} did not load: {failure}")]
    Load {
        /// The address that failed, which may be where a redirect led.
        url: String,
        /// Why.
        failure: LoadFailure,
    },
    /// The site cannot be used with no browser.
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    /// The page was open, and is no longer.
    #[error("{reason}. Open {url} again.")]
    PageGone {
        /// Its last address.
        url: String,
        /// What happened to it.
        reason: &'static str,
    },
    /// No open page has the handle.
    #[error("no open page is {}. {}", quote(&clip(handle, 200)), open_pages(open))]
    NoSuchPage {
        /// The handle given.
        handle: String,
        /// The handles that would do.
        open: Vec<String>,
    },
    /// The handle was left out while several pages, or none, are open.
    #[error("say which page. {}", open_pages(.0))]
    WhichPage(Vec<String>),
    /// The id is of no call, or of one that ended long ago.
    #[error("no call is {}. Only the last {} results are kept, and only while their host runs.", quote(&clip(.0, 80)), limits::KEPT_RESULTS)]
    NoSuchCall(String),
    /// The host has its fill of pages.
    #[error("{} pages are open, which is the limit. Close one first.", limits::OPEN_PAGES)]
    TooManyPages,
    /// A file or folder of ours cannot be used.
    #[error("{}: {source}. Check the path and its permissions.", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

impl Error {
    /// Whether the caller asked for something wrong, as opposed to something that cannot be had now.
    pub fn is_misuse(&self) -> bool {
        matches!(
            self,
            Self::Address(_)
                | Self::NoSuchTarget(_)
                | Self::NoIndex(_)
                | Self::WhichPage(_)
                | Self::NoSuchCall(_)
                | Self::File { .. }
        )
    }

    /// For `map_err`, where using `path` failed.
    pub fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File { path: path.into(), source }
    }
}

fn open_pages(open: &[String]) -> String {
    if open.is_empty() { "Open a page first.".to_owned() } else { format!("Open now: {}.", open.join(", ")) }
}

/// Why a document did not arrive.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LoadFailure {
    /// The network failed, with the browser's code.
    #[error("{} ({code}).", explain_network(code))]
    Network {
        /// Such as `net::ERR_CONNECTION_REFUSED`.
        code: String,
    },
    /// The server answered with an error status.
    #[error("the server answered HTTP {0}. Check the address, and whether the page needs a login.")]
    Status(u16),
    /// The server answered, but not with a page.
    #[error("the server answered HTTP {0} with a download or no content. Give the address of a web page.")]
    NotAPage(u16),
    /// Nothing came in time.
    #[error("no answer came in {0:?}. Check the server, or allow longer with --timeout.")]
    Timeout(Duration),
    /// The policy refused the address.
    #[error(transparent)]
    Refused(AddressError),
}

fn explain_network(code: &str) -> &'static str {
    match code.trim_start_matches("net::ERR_").trim_start_matches("NS_ERROR_") {
        "NAME_NOT_RESOLVED" | "NAME_RESOLUTION_FAILED" | "UNKNOWN_HOST" => {
            "DNS does not know the host name. Check its spelling and the network"
        }
        "CONNECTION_REFUSED" => {
            "the connection was refused. Check that the server is running, and on that port"
        }
        "INTERNET_DISCONNECTED" | "ADDRESS_UNREACHABLE" => "the host cannot be reached. Check the network",
        "UNSAFE_PORT" | "PORT_ACCESS_NOT_ALLOWED" => "browsers refuse that port. Serve the page on another",
        "TOO_MANY_REDIRECTS" | "REDIRECT_LOOP" => {
            "it redirects without end. Check the server, and whether the page needs a login"
        }
        "FILE_NOT_FOUND" => "there is no such file. Check the path",
        "SSL_PROTOCOL_ERROR" => "the server does not speak TLS there. Try http://",
        "INVALID_AUTH_CREDENTIALS" => {
            "the server asks for HTTP authentication. Put user:password@ in the URL"
        }
        code if ["CERT", "SEC_ERROR", "PKIX", "MODULE_SECURITY"].iter().any(|sign| code.contains(sign)) => {
            "its certificate is not trusted. Renew it, or add its authority to the system's store"
        }
        _ => "the connection failed. Check the server and the network",
    }
}
