//! Why a file could not be fetched, with the next step.

use std::time::Duration;

use toolpage_core::address::AddressError;
use toolpage_core::limits;
use toolpage_core::text::{clip, quote};
use url::Url;

/// A file that the host could not fetch by itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} could not be fetched: {failure}", shown(url))]
pub struct FetchError {
    /// The address that failed, which may be where a redirect led.
    pub url: Box<Url>,
    /// Why.
    pub failure: FetchFailure,
}

/// Why a fetch failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FetchFailure {
    /// The connection failed, for this reason.
    #[error("the connection failed ({}). Check the address, the server and the network.", quote(&clip(.0, 200)))]
    Network(String),
    /// The variable names a proxy that cannot be used.
    #[error("{0} does not name an HTTP proxy. Give it a URL such as http://proxy.example:3128, or unset it.")]
    Proxy(&'static str),
    /// The server answered with an error status.
    #[error(
        "the server answered HTTP {0}. Check the address and whether it needs a login, or try again later."
    )]
    Status(u16),
    /// The server asked for a longer pause than is waited for.
    #[error("the server asks for fewer requests, so it got no more. Try again later.")]
    Busy,
    /// Nothing came in time.
    #[error("no answer came in {0:?}. Check the server, or allow longer with --timeout.")]
    Timeout(Duration),
    /// The policy refused the address.
    #[error(transparent)]
    Refused(AddressError),
    /// A redirect, a link or the manifest led away from the site.
    #[error(
        "with no browser, only {0} is fetched from, and the site led elsewhere. If the site has moved, name its new address."
    )]
    Elsewhere(String),
    /// The redirects do not end.
    #[error("it redirects without end. Check the server, and whether the site needs a login.")]
    Redirects,
    /// It is larger than this many bytes.
    #[error("it is over the limit of {}. The site's owner has to make it smaller.", limits::size(*.0))]
    TooLarge(usize),
}

impl FetchFailure {
    pub(crate) fn at(self, url: &Url) -> FetchError {
        FetchError { url: Box::new(url.clone()), failure: self }
    }
}

/// An address that a site may have chosen, for use in one of our sentences.
pub(crate) fn shown(url: &Url) -> String {
    let mut url = url.clone();
    let _ = url.set_password(None);
    quote(&clip(url.as_str(), 300))
}
