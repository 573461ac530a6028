//! The files that a report's findings are in.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use futures_util::{StreamExt, stream};
use toolpage_core::address::origin_of;
use toolpage_host::Tour;
use url::Url;

use super::{Gathered, Library};
use crate::Report;
use crate::render::{Source, Sources};

/// Findings in further files are shown without their line of source.
const MOST_TEXTS: usize = 200;
const READS_AT_ONCE: usize = 4;

pub(super) async fn file_at(tour: &Tour, url: &str) -> Option<PathBuf> {
    let url = Url::parse(url).ok()?;
    // Only what discovery found has such an address.
    if url.scheme() == "file" { url.to_file_path().ok() } else { tour.file_at(&url).await }
}

impl Gathered {
    /// Fetches the sources of `report`. A local site's addresses in it become paths, since its server is gone with the run.
    pub async fn sources(&self, report: &mut Report) -> Sources {
        let first = self.evidence.pages.first().and_then(|page| Url::parse(&page.url).ok());
        let library = &Library::new(&self.tour, first.as_ref().unwrap_or(self.tour.start()));
        let with_line = report.findings.iter().filter(|finding| finding.line.is_some());
        let wanted: BTreeSet<_> = with_line.map(|finding| finding.url.clone()).collect();
        let read =
            |url: String| async move { (library.read(&url).await.map(|source| source.text.clone()), url) };
        let texts: Vec<_> =
            stream::iter(wanted).take(MOST_TEXTS).map(read).buffered(READS_AT_ONCE).collect().await;
        let mut sources: Sources =
            texts.into_iter().map(|(text, url)| (url, Source { text, path: None })).collect();
        if self.tour.address_of("").is_none() {
            return sources;
        }
        let (here, served_at) = (std::env::current_dir().unwrap_or_default(), origin_of(self.tour.start()));
        let mut names = HashMap::new();
        for finding in &mut report.findings {
            finding.message = finding.message.replace(&served_at, "");
            for url in finding.pages.iter_mut().chain([&mut finding.url]) {
                if !names.contains_key(url) {
                    let Some(path) = file_at(&self.tour, url).await else { continue };
                    let name = path
                        .strip_prefix(&here)
                        .unwrap_or(&path)
                        .to_string_lossy()
                        .replace(std::path::MAIN_SEPARATOR, "/");
                    let text = sources.remove(url).and_then(|source| source.text);
                    let source = sources.entry(name.clone()).or_default();
                    *source = Source { text: text.or(source.text.take()), path: Some(path) };
                    names.insert(url.clone(), name);
                }
                *url = names[url].clone();
            }
        }
        sources
    }
}
