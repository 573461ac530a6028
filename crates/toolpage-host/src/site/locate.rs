//! From what was named, a manifest or a page, to the site's manifest.

use toolpage_core::claims::Markup;
use toolpage_core::limits;
use url::Url;

use super::{Deploy, ManifestError, Served, Site};
use crate::fetch::{FetchError, FetchFailure, Fetched, Fetcher, Names, Wanted};
use crate::target::is_json;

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
    // A site may have a manifest and no home page, so any status will do.
    let get = |url| page_at(&fetcher, url);
    let (page, (fetched, markup)) = fetcher.past_stubs(url, get, |(_, markup)| markup).await?;
    // An alias of the manifest need not end in `.json`.
    if fetched.is_ok() && fetched.is_json() {
        let deploy = Deploy::read(Served::new(page.clone(), fetched)?, shows_debugging_tools)?;
        return Ok((site(&page, page.clone(), ""), deploy));
    }
    let mut first_refusal = None;
    for (manifest, _) in fetcher.leads(&page, &markup, fetched.links(), Names::Ours) {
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

async fn page_at(fetcher: &Fetcher, url: Url) -> Result<(Url, (Fetched, Markup)), FetchError> {
    let (page, fetched) = fetcher.get(&url, Wanted::up_to(limits::MANIFEST_BYTES)).await?;
    let markup = Markup::read(&fetched.body);
    Ok((page, (fetched, markup)))
}

async fn first_deploy(site: Site) -> Result<(Site, Deploy), ManifestError> {
    let (url, fetched) = site.fetcher.get(&site.manifest, Wanted::up_to(limits::MANIFEST_BYTES)).await?;
    let deploy = Deploy::read(Served::new(url, fetched)?, site.shows_debugging_tools)?;
    Ok((site, deploy))
}
