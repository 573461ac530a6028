//! Why a site cannot be used with no browser, with the next step.

use toolpage_core::text::{clip, quote};
use toolpage_query::manifest::FORMAT;
use url::Url;

use crate::fetch::{FetchError, shown};

/// A manifest whose tools the host cannot run by itself.
#[derive(Debug, Clone, thiserror::Error)]
pub enum ManifestError {
    /// It could not be fetched.
    #[error(transparent)]
    Fetch(#[from] FetchError),
    /// Nothing is at its address, or only a page.
    #[error(
        "there is no manifest at {}. Check the address, or give that of one of the site's pages instead.",
        shown(.0)
    )]
    Missing(Box<Url>),
    /// The page links to none, and none has a known name.
    #[error(
        "{} has no manifest, so its tools need a browser. Leave out --no-browser, or add tools to the site with `toolpage build`.",
        shown(.0)
    )]
    NoneFound(Box<Url>),
    /// Something else wrote it.
    #[error(
        "{} is not a manifest that `toolpage build` wrote, so its tools cannot run from it. Open one of the site's pages in a browser; `discover` says what the manifest claims.",
        shown(.0)
    )]
    Foreign(Box<Url>),
    /// Another version of Toolpage wrote it, in this format.
    #[error(
        "{} is in format {}, and this Toolpage reads format {FORMAT}. Upgrade Toolpage, or open one of the site's pages in a browser.",
        shown(.0),
        .1
    )]
    OtherFormat(Box<Url>, u64),
    /// It is marked as ours and does not read as such, for this reason.
    #[error(
        "{} is damaged ({}). The site's owner has to run `toolpage build` and publish it again.",
        shown(.0),
        quote(&clip(.1, 200))
    )]
    Damaged(Box<Url>, String),
}
