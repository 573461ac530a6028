//! Collecting the evidence: one browser, a few tabs side by side, and each page once.

mod frontier;
mod library;
mod locate;
mod page;
mod probe;
mod robots;
mod source;
mod sources;
mod visit;

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use toolpage_core::address::origin_of;
use toolpage_host::{Error, Host, Target, Timing, Tour, WriteGuard};
use url::Url;

pub use library::Library;
pub use visit::VisitError;

use crate::evidence::{Evidence, FailedPage, PageEvidence, is_loopback};
use frontier::{Frontier, canonical};
use visit::Visitor;

/// What another's server gets at once. One on this machine gets two tabs a core, within these bounds.
const FEWEST_TABS: usize = 4;
const MOST_TABS: usize = 12;

/// Which pages to look at.
#[derive(Debug, Clone)]
pub enum Scope {
    /// The target alone.
    Page,
    /// These files of the target's folder.
    Files(Vec<String>),
    /// Those that links and sitemaps lead to, within the target's origin.
    Crawl,
}

/// What to gather, and how.
pub struct Plan<'a> {
    /// The first page.
    pub target: Target,
    /// The others.
    pub scope: Scope,
    /// How many pages to visit at most.
    pub max_pages: usize,
    /// How long each may take.
    pub timing: Timing,
    /// To probe the read-only tools too, the guard that the host was made with.
    pub probe: Option<WriteGuard>,
    /// Hears what is being counted, how many are done, and how many are known.
    pub progress: &'a dyn Fn(&'static str, usize, usize),
}

/// The evidence, and the way to its sources.
pub struct Gathered {
    /// What was seen.
    pub evidence: Evidence,
    /// There were more pages than [`Plan::max_pages`].
    pub is_cut_short: bool,
    tour: Tour,
}

/// Looks at a site through an [auditing](Host::auditing) host. It fails only if no page at all can be had.
pub async fn gather(host: &Host, plan: &Plan<'_>) -> Result<Gathered, VisitError> {
    let tour = host.tour(&plan.target).await?;
    let discovery =
        async { Ok(host.discover(std::slice::from_ref(&plan.target), plan.timing.timeout).await.pop()) };
    let visitor = Visitor::new(&tour, plan.timing);
    let ((mut evidence, is_cut_short), discovery) =
        tokio::try_join!(visit_all(&tour, &visitor, plan), discovery)?;
    evidence.discovery = discovery;
    evidence.time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    visitor.close_idle();
    if let Some(guard) = &plan.probe {
        evidence.probes = probe::probe_all(&tour, guard, &evidence.pages, plan).await;
    }
    // Discovery knows a folder's manifests by their files.
    for manifest in evidence.pages.iter_mut().flat_map(|page| &mut page.manifests) {
        if let Some(file) =
            sources::file_at(&tour, manifest).await.and_then(|file| Url::from_file_path(file).ok())
        {
            *manifest = file.into();
        }
    }
    Ok(Gathered { evidence, is_cut_short, tour })
}

fn tabs_for(site: &Url) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if is_loopback(site) { (2 * cores).clamp(FEWEST_TABS, MOST_TABS) } else { FEWEST_TABS }
}

async fn visit_all(
    tour: &Tour,
    visitor: &Visitor<'_>,
    plan: &Plan<'_>,
) -> Result<(Evidence, bool), VisitError> {
    let (start, is_folder) = (tour.start(), matches!(plan.scope, Scope::Files(_)));
    // The address that a person gave may redirect to the site's real origin.
    let mut first = visitor.visit(start, is_folder.then(|| origin_of(start)).as_deref()).await;
    first = match first {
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
            Err(error) if error.is_no_page() && done > 0 => {}
            Err(error) => {
                evidence.failures.push(FailedPage::new(&url, &error, linked_from.get(url.as_str()).cloned()));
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
        use toolpage_host::LoadFailure::Status;
        let (reason, is_missing) = match error {
            VisitError::Host(Error::Load { failure, .. }) => {
                (failure.to_string(), matches!(failure, Status(404 | 410)))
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
