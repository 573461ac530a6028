//! The course of a frame's latest navigation to another document.

use std::time::Duration;

use tokio::time::Instant;
use toolpage_browser::{ABORTED, Headers};
use toolpage_core::address::AddressError;

use crate::LoadFailure;

/// A page can call off a navigation before the browser takes it up, and no event says so.
const START_GRACE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub(crate) struct Navigation {
    /// Its place among the page's movements.
    pub sequence: u64,
    pub since: Instant,
    pub stage: Stage,
    pub id: String,
    /// The id of the one that it replaced, whose events may still come.
    pub replaced: String,
    /// Earlier requests that the browser had yet to take up. It starts and drops each of them first.
    pub overtaken: usize,
    pub url: String,
    pub by_form: bool,
    /// The call that caused it.
    pub owner: Option<u64>,
    /// A POST was sent, even if a redirect has since made it a GET.
    pub posted: bool,
    /// Its requests so far: one, and one more for each redirect.
    pub requests: usize,
    pub status: Option<u16>,
    pub headers: Headers,
    /// Its document has arrived whole, or never will.
    pub received: bool,
    pub error: Option<String>,
    pub refusal: Option<AddressError>,
    /// The page's `beforeunload` question was dismissed.
    pub held_back: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Requested,
    Started,
    Committed,
    /// The browser shows its own error page.
    ErrorPage,
    /// The frame kept its document.
    Abandoned,
}

impl Navigation {
    pub fn requested(sequence: u64, by_form: bool, owner: Option<u64>) -> Self {
        Self {
            sequence,
            since: Instant::now(),
            stage: Stage::Requested,
            id: String::new(),
            replaced: String::new(),
            overtaken: 0,
            url: String::new(),
            by_form,
            owner,
            posted: false,
            requests: 0,
            status: None,
            headers: Headers::default(),
            received: false,
            error: None,
            refusal: None,
            held_back: false,
        }
    }

    pub fn is_under_way(&self) -> bool {
        match self.stage {
            Stage::Requested => self.since.elapsed() < START_GRACE,
            stage => stage == Stage::Started,
        }
    }

    /// When it stops being under way even if no event comes.
    pub fn expires(&self) -> Option<Instant> {
        match self.stage {
            Stage::Requested if self.is_under_way() => Some(self.since + START_GRACE),
            _ => None,
        }
    }

    pub fn end_request(&mut self, error: Option<String>) {
        if self.stage == Stage::Started && error.as_deref() == Some(ABORTED) {
            if self.status.is_none() && self.refusal.is_none() && self.start_over() {
                return;
            }
            self.stage = Stage::Abandoned;
        }
        (self.received, self.error) = (true, error);
    }

    /// Goes back to waiting for the browser, if what it has started so far was an overtaken request.
    pub fn start_over(&mut self) -> bool {
        let Some(overtaken) = self.overtaken.checked_sub(1).filter(|_| self.stage == Stage::Started) else {
            return false;
        };
        let replaced = std::mem::take(&mut self.id);
        *self = Self { replaced, overtaken, ..Self::requested(self.sequence, self.by_form, self.owner) };
        true
    }

    pub fn is_error_page(&self) -> bool {
        self.stage == Stage::ErrorPage
    }

    /// Its document started to arrive, and the network failed before the end.
    pub fn broke_off(&self) -> Option<LoadFailure> {
        self.error.clone().filter(|code| code != ABORTED).map(|code| LoadFailure::Network { code })
    }

    pub fn error_status(&self) -> Option<u16> {
        self.status.filter(|status| *status >= 400)
    }

    /// Why it brought no document of the site's.
    pub fn failure(&self) -> Option<LoadFailure> {
        let network =
            || LoadFailure::Network { code: self.error.clone().unwrap_or_else(|| ABORTED.to_owned()) };
        Some(match (self.stage, &self.refusal, self.status) {
            (Stage::Committed, ..) => return None,
            (_, Some(refusal), _) => LoadFailure::Refused(refusal.clone()),
            (_, _, Some(status @ 400..)) => LoadFailure::Status(status),
            (Stage::Abandoned, _, Some(status)) => LoadFailure::NotAPage(status),
            _ => network(),
        })
    }
}
