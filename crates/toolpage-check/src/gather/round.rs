//! Going round a site: the first page alone, since it settles the origin, and then the rest side by side.

use std::collections::{HashMap, HashSet};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use toolpage_core::address::names_loopback;
use toolpage_core::address::origin_of;
use toolpage_host::{Error, LoadFailure, Tour};
use url::Url;

use super::frontier::{Frontier, canonical};
use super::visit::Visitor;
use super::{Library, Plan, Scope, VisitError};
use crate::evidence::{Evidence, FailedPage, PageEvidence};

/// What another's server gets at once. One on this machine gets two tabs a core, within these bounds.
const FEWEST_TABS: usize = 4;
const MOST_TABS: usize = 12;

fn tabs_for(site: &Url) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if names_loopback(site) { (2 * cores).clamp(FEWEST_TABS, MOST_TABS) } else { FEWEST_TABS }
}

/// Also gives whether there were more pages than the plan allows.
pub async fn visit_all(
    tour: &Tour,
    visitor: &Visitor<'_>,
    plan: &Plan<'_>,
) -> Result<(Evidence, bool), VisitError> {
    let (start, is_folder) = (tour.start(), matches!(plan.scope, Scope::Files(_)));
    // The address that a person gave may redirect to the site's real origin.
    let first = visitor.visit(start, is_folder.then(|| origin_of(start)).as_deref()).await;
    let first = match first {
        Err(error) if !is_folder || matches!(error, VisitError::Host(Error::Browser(_))) => {
            return Err(error);
        }
        other => other,
    };
    let site =
        first.as_ref().ok().and_then(|page| Url::parse(&page.url).ok()).unwrap_or_else(|| start.clone());
    let (library, origin) = (Library::new(tour, &site), origin_of(&site));
    let mut frontier = Frontier::new(&site, plan.max_pages);
    let mut mapped = Vec::new();
    match &plan.scope {
        Scope::Page => {}
        Scope::Files(files) => {
            files.iter().filter_map(|file| tour.address_of(file)).for_each(|url| frontier.add(url))
        }
        Scope::Crawl => mapped = frontier.prepare(tour, &site, plan.timing.timeout).await,
    }
    let finish = async |url: Url, visited: Option<Result<PageEvidence, VisitError>>| {
        let mut visited = match visited {
            Some(visited) => visited,
            None => visitor.visit(&url, Some(&origin)).await,
        };
        if let Ok(page) = &mut visited {
            page.locate(&library).await;
        }
        (url, visited)
    };
    let mut running = FuturesUnordered::from_iter([finish(start.clone(), Some(first))]);
    let (mut evidence, mut arrived, mut done) = (Evidence::default(), HashSet::new(), 0);
    evidence.failures.extend(frontier.unread_robots.take());
    let (mut linked_from, mut first_error) = (HashMap::new(), None);
    while let Some((url, visited)) = running.next().await {
        match visited {
            Ok(mut page) => {
                let links = page.frames.iter_mut().flat_map(|frame| std::mem::take(&mut frame.seen.links));
                for link in links.filter(|_| matches!(plan.scope, Scope::Crawl)) {
                    frontier.follow(&link);
                    linked_from.entry(link).or_insert_with(|| page.url.clone());
                }
                let is_new = Url::parse(&page.url).is_ok_and(|url| arrived.insert(canonical(&url)));
                if is_new && (done == 0 || page.frames[0].seen.is_html) {
                    evidence.pages.push(page);
                }
            }
            Err(error) => {
                // A stub has nothing to check. One that leads out of the folder looks like one whose page is missing.
                if !(error.is_no_page() || (is_folder && error.is_missing_other_than(&url))) {
                    evidence.failures.push(FailedPage::new(
                        &url,
                        &error,
                        linked_from.get(url.as_str()).cloned(),
                    ));
                }
                first_error.get_or_insert(error);
            }
        }
        mapped.drain(..).for_each(|link| frontier.follow(&link));
        done += 1;
        (plan.progress)("pages", done, frontier.count);
        while running.len() < tabs_for(&site)
            && let Some(url) = frontier.next()
        {
            running.push(finish(url, None));
        }
    }
    let Some(others) = evidence.pages.get_mut(1..) else {
        return Err(first_error.unwrap_or_else(|| VisitError::Silent(start.to_string())));
    };
    others.sort_by(|a, b| a.url.cmp(&b.url));
    let missed_none = !frontier.is_partial && evidence.failures.iter().all(|failure| failure.is_missing);
    evidence.is_whole_site = missed_none && !matches!(plan.scope, Scope::Page);
    Ok((evidence, frontier.is_full))
}

impl FailedPage {
    fn new(url: &Url, error: &VisitError, linked_from: Option<String>) -> Self {
        let (reason, is_missing) = match error {
            VisitError::Host(Error::Load { failure, .. }) => {
                (failure.to_string(), matches!(failure, LoadFailure::Status(404 | 410)))
            }
            VisitError::Host(Error::PageGone { reason, .. }) => (format!("{reason}."), false),
            VisitError::Host(error) => (error.to_string(), false),
            VisitError::Silent(_) => {
                ("it does not answer. Look for a script that never ends.".to_owned(), false)
            }
        };
        Self { url: url.to_string(), reason, is_missing, linked_from }
    }
}
