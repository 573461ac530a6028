//! The host's end of the script in `js/audit`, which only an [auditing](crate::Host::auditing) host's pages have.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::timeout;
use toolpage_browser::Headers;
use toolpage_core::limits;
use url::Url;

use super::{Frame, Page};
use crate::bridge::milliseconds;
use crate::{Error, Timing};

const FRAME_SLACK: Duration = Duration::from_secs(2);

/// What to ask of each frame. `js/audit/main.ts` describes the answers.
#[derive(Debug, Clone, Copy)]
pub enum AuditStep<'a> {
    /// All that it has seen, once its timers that look as if they bring tools have fired.
    Report,
    /// Starts to note what is stored, and stops sockets from sending.
    Watch,
    /// What has been stored since then, once the work that was put off has been done.
    Effects,
    /// Waits until the tool of this name is running.
    Started(&'a str),
    /// Waits until it is not.
    Stopped(&'a str),
}

/// One frame's answer. All but the `claim` comes from the browser.
#[derive(Debug, Clone)]
pub struct FrameAudit {
    /// Its address.
    pub url: String,
    /// Its origin.
    pub origin: String,
    /// It is the page itself.
    pub is_top: bool,
    /// Permissions Policy keeps it from having tools.
    pub is_denied: bool,
    /// How its document was served.
    pub headers: Headers,
    /// The names in the page's listing of its tools.
    pub tools: Vec<String>,
    /// JSON, unless it did not answer in time or within the limit.
    pub claim: Option<String>,
}

impl Page {
    /// Goes to `url`, and waits until that page has settled.
    ///
    /// Unless it `expects_tools`, a page with none gets no more time than a page with some.
    pub async fn visit(&self, url: &Url, timing: Timing, expects_tools: bool) -> Result<(), Error> {
        self.state().policy.check_url(url)?;
        self.load(url, timing, expects_tools).await
    }

    /// Stops it from going to any other origin, by a redirect or by itself. Its frames are free to.
    pub fn keep_to(&self, origin: &str) {
        self.change(|state| state.kept_to = Some(origin.to_owned()));
    }

    /// A number that changes when it gets another document.
    pub fn document(&self) -> u64 {
        self.state().top().document
    }

    /// Asks its frames, the top one first. Each may wait for `timing.wait`, and has `timing.timeout` more to answer.
    pub async fn audit(&self, step: AuditStep<'_>, timing: Timing) -> Vec<FrameAudit> {
        let (method, tool) = match step {
            AuditStep::Report => ("report", ""),
            AuditStep::Watch => ("watch", ""),
            AuditStep::Effects => ("effects", ""),
            AuditStep::Started(tool) => ("started", tool),
            AuditStep::Stopped(tool) => ("stopped", tool),
        };
        let asked: Vec<_> = {
            let state = self.state();
            let is_allowed =
                |frame: &&Frame| state.gone.is_none() && state.policy.allows_origin(&frame.site());
            let mut frames: Vec<_> = state.frames.values().filter(is_allowed).collect();
            frames.sort_by_key(|frame| frame.order);
            let ask = |frame: &Frame| {
                let realm = frame.realm.as_ref()?;
                let own = state.catalog().by_name.iter().filter(|(_, found)| found.realm == *realm);
                let audit = FrameAudit {
                    url: frame.url.clone(),
                    origin: frame.site(),
                    is_top: frame.parent.is_none(),
                    is_denied: frame.permitted == Some(false),
                    headers: frame.headers.clone(),
                    tools: own.map(|(name, _)| name.clone()).collect(),
                    claim: None,
                };
                Some((audit, self.tab().invoke(realm, method, vec![milliseconds(timing.wait), tool.into()])))
            };
            frames.into_iter().filter_map(ask).take(limits::AUDITED_FRAMES).collect()
        };
        let answers = asked.into_iter().map(|(audit, answer)| async move {
            // Somebody else's frame that is stuck must not hold up the page.
            let slack = if audit.is_top || !audit.tools.is_empty() { timing.timeout } else { FRAME_SLACK };
            let claim = timeout(timing.wait + slack, answer).await.ok().and_then(Result::ok);
            FrameAudit { claim: claim.filter(|claim| claim.len() <= limits::AUDIT_BYTES), ..audit }
        });
        join_all(answers).await
    }
}
