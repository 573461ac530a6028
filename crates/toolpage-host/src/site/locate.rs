//! From what was named, a manifest or a page, to the site's manifest.

use toolpage_core::claims::{Markup, folders_above};
use toolpage_core::limits;
use toolpage_query::manifest::{LINKED, WELL_KNOWN};
use url::Url;

use super::{Deploy, ManifestError, Served, Site};
use crate::fetch::{FetchFailure, Fetched, Fetcher, Wanted};
use crate::target::is_json;

const MOST_REDIRECT_STUBS: usize = 3;

pub(crate) async fn locate(
    fetcher: Fetcher,
    url: &Url,
    shows_debugging_tools: bool,
) -> Result<(Site, Deploy), ManifestError> {
    let site = |page: &Url, manifest: Url, language: &str| Site {
        fetcher: fetcher.clone().kept_to(page),
        manifest,
        page: page.clone(),
        language: language.to_owned(),
        shows_debugging_tools,
    };
    if is_json(url.path()) {
        return first_deploy(site(url, url.clone(), "")).await;
    }
    let (page, fetched, markup) = arrive(&fetcher, url).await?;
    // An alias of the manifest need not end in `.json`.
    if fetched.is_ok() && fetched.body.trim_ascii_start().starts_with(b"{") {
        let deploy = Deploy::read(Served::new(page.clone(), fetched)?, shows_debugging_tools)?;
        return Ok((site(&page, page.clone(), ""), deploy));
    }
    let mut first_refusal = None;
    for manifest in candidates(&fetcher, &page, &fetched, &markup) {
        match first_deploy(site(&page, manifest, markup.language.as_deref().unwrap_or_default())).await {
            Ok(found) => return Ok(found),
            Err(ManifestError::Missing(_)) => {}
            // Ours may be the next one.
            Err(error @ (ManifestError::Foreign(_) | ManifestError::Fetch(_))) => {
                first_refusal.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
    }
    Err(first_refusal.unwrap_or_else(|| match fetched.is_ok() || page.scheme() == "file" {
        true => ManifestError::NoneFound(page.into()),
        false => FetchFailure::Status(fetched.status).at(&page).into(),
    }))
}

async fn first_deploy(site: Site) -> Result<(Site, Deploy), ManifestError> {
    let (url, fetched) = site.fetcher.get(&site.manifest, Wanted::up_to(limits::MANIFEST_BYTES)).await?;
    let deploy = Deploy::read(Served::new(url, fetched)?, site.shows_debugging_tools)?;
    Ok((site, deploy))
}

/// The page that a browser would end at. A site may have a manifest and no home page, so any status will do.
async fn arrive(fetcher: &Fetcher, url: &Url) -> Result<(Url, Fetched, Markup), ManifestError> {
    let mut url = url.clone();
    for _ in 0..=MOST_REDIRECT_STUBS {
        let (page, fetched) = fetcher.get(&url, Wanted::up_to(limits::MANIFEST_BYTES)).await?;
        let markup = Markup::read(&fetched.body);
        match fetcher.redirect_of(&page, &markup) {
            Some(next) => url = next,
            None => return Ok((page, fetched, markup)),
        }
    }
    Err(FetchFailure::Redirects.at(&url).into())
}

/// In the order that they are tried, each once.
fn candidates(fetcher: &Fetcher, page: &Url, fetched: &Fetched, markup: &Markup) -> Vec<Url> {
    let linked = markup.links.iter().filter_map(|href| fetcher.resolve_in(page, markup, href));
    let in_headers = fetched.links().filter_map(|href| fetcher.resolve(page, href));
    let folders = folders_above(page, &fetcher.top(page));
    let known =
        folders.iter().flat_map(|folder| [WELL_KNOWN, LINKED].map(|name| folder.join(name))).flatten();
    let mut candidates = Vec::new();
    for url in linked.chain(in_headers).chain(known) {
        if !candidates.contains(&url) {
            candidates.push(url);
        }
    }
    candidates
}
