//! One site: its page, then every address where a manifest may be, then the cards in its catalogs.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, timeout_at};
use toolpage_core::claims::{Claims, RunsIn, Unreadable};
use toolpage_core::limits;
use url::Url;

use super::command::listing_command;
use super::visitor::{Content, Seen, Visitor};
use super::{Breakage, Discovery, FoundBy, FoundManifest, Location};
use crate::fetch::{FetchError, FetchFailure, Fetcher, Lead, Names, shown};

const MOST_CARDS: usize = 16;
const MOST_NOTES: usize = 10;

type Sighting = Result<(Url, Arc<Seen>), FetchError>;

pub(super) struct Survey<'a> {
    visitor: &'a Visitor,
    fetcher: Fetcher,
    timeout: Duration,
    deadline: Instant,
    found: Discovery,
    /// What the catalogs so far point to.
    cards: Vec<Lead>,
    /// A server that fails one way for every address is noted once.
    failures: Vec<FetchFailure>,
}

/// A link may lead to an MCP endpoint or to a shape that we do not know, and neither is broken.
fn breakage(found_by: FoundBy, seen: &Seen) -> Option<Breakage> {
    let is_page = seen.media_type.as_ref().is_some_and(|given| given.starts_with("text/html"));
    match (&seen.content, seen.status) {
        (Content::Unreadable(Unreadable::Broken(line)), _) => Some(Breakage::Json(*line)),
        _ if found_by == FoundBy::WellKnown => None,
        (_, 404 | 410) => Some(Breakage::Missing),
        (Content::Unreadable(_), 200) if is_page => Some(Breakage::Page),
        _ => None,
    }
}

impl<'a> Survey<'a> {
    pub fn new(visitor: &'a Visitor, fetcher: Fetcher, timeout: Duration) -> Self {
        let (deadline, found) = (Instant::now() + timeout, Discovery::default());
        Self { visitor, fetcher, timeout, deadline, found, cards: Vec::new(), failures: Vec::new() }
    }

    pub async fn run(mut self, url: &Url) -> Discovery {
        self.found.url = url.to_string();
        self.found.error = self.look_around(url).await.err().map(|error| error.to_string());
        self.found
    }

    async fn look_around(&mut self, url: &Url) -> Result<(), FetchError> {
        let (page, seen) = self.fetcher.past_stubs(url, |url| self.see(url), |seen| &seen.markup).await?;
        self.found.url = page.to_string();
        self.found.forms.clone_from(&seen.markup.forms);
        if matches!(seen.content, Content::Manifest(..) | Content::Unreadable(Unreadable::Broken(_))) {
            self.take(FoundBy::Named, Ok((page.clone(), seen.clone())));
        } else {
            let in_headers = seen.links.iter().map(String::as_str);
            self.try_all(self.fetcher.leads(&page, &seen.markup, in_headers, Names::All)).await;
        }
        let cards = std::mem::take(&mut self.cards);
        self.try_all(cards).await;
        if seen.status >= 400 && page.scheme() != "file" {
            let error = FetchFailure::Status(seen.status).at(&page);
            if self.found.is_empty() {
                return Err(error);
            }
            self.note(error.to_string());
        }
        Ok(())
    }

    async fn see(&self, url: Url) -> Sighting {
        let seen = timeout_at(self.deadline, self.visitor.see(&self.fetcher, &url)).await;
        seen.unwrap_or_else(|_| Err(FetchFailure::Timeout(self.timeout).at(&url)))
    }

    async fn try_all(&mut self, leads: Vec<Lead>) {
        let sightings = join_all(leads.iter().map(|(url, _)| self.see(url.clone()))).await;
        for ((_, found_by), sighting) in leads.into_iter().zip(sightings) {
            self.take(found_by, sighting);
        }
    }

    fn take(&mut self, found_by: FoundBy, sighting: Sighting) {
        let (url, seen) = match sighting {
            Ok(sighting) => sighting,
            Err(error) => return self.note_failure(error),
        };
        self.found.broken.extend(breakage(found_by, &seen).map(|breakage| (url.to_string(), breakage)));
        match &seen.content {
            Content::Manifest(claims, problem) => {
                let (media_type, cors) = (seen.media_type.clone(), seen.cors.clone());
                let is_new =
                    self.add(&url, Location { url: url.to_string(), found_by, media_type, cors }, claims);
                problem.iter().filter(|_| is_new).for_each(|problem| self.note(problem.to_string()));
            }
            Content::TooLarge => self.note_failure(FetchFailure::TooLarge(limits::MANIFEST_BYTES).at(&url)),
            _ if seen.status >= 500 => self.note_failure(FetchFailure::Status(seen.status).at(&url)),
            // Nothing was promised there.
            Content::Unreadable(Unreadable::Other) if found_by == FoundBy::WellKnown => {}
            Content::Unreadable(Unreadable::Other) => {
                self.note(format!("The site points to {}, where there is no manifest.", shown(&url)));
            }
            Content::Unreadable(why) => self.note(format!("{} cannot be read: {why}.", shown(&url))),
        }
    }

    /// Returns false if it is an alias of one that is known.
    fn add(&mut self, url: &Url, location: Location, claims: &Claims) -> bool {
        if let Some(known) = self.found.manifests.iter_mut().find(|known| known.claims == *claims) {
            if known.locations().all(|known| known.url != location.url) {
                known.aliases.push(location);
            }
            return false;
        }
        let cards = claims.cards.iter().filter_map(|card| self.fetcher.resolve(url, card));
        self.cards.extend(cards.map(|card| (card, FoundBy::Catalog)).take(MOST_CARDS - self.cards.len()));
        let is_static = claims.tools.iter().any(|tool| tool.runs_in == RunsIn::Static);
        let command = is_static.then(|| listing_command(url));
        self.found.manifests.push(FoundManifest {
            location,
            aliases: Vec::new(),
            claims: claims.clone(),
            command,
        });
        true
    }

    fn note_failure(&mut self, error: FetchError) {
        if !self.failures.contains(&error.failure) {
            self.note(error.to_string());
            self.failures.push(error.failure);
        }
    }

    fn note(&mut self, note: String) {
        if self.found.notes.len() < MOST_NOTES && !self.found.notes.contains(&note) {
            self.found.notes.push(note);
        }
    }
}
