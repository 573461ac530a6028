//! Collecting the evidence: one browser, a few tabs side by side, and each page once.

mod frontier;
mod library;
mod locate;
mod page;
mod probe;
mod robots;
mod round;
mod sitemap;
mod source;
mod sources;
mod visit;

use std::time::SystemTime;

use toolpage_host::{Host, Target, Timing, Tour, WriteGuard};
use url::Url;

pub use library::Library;
pub use visit::VisitError;

use crate::evidence::Evidence;
use round::visit_all;
use visit::Visitor;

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
