//! Judging a call by the page that it led to.

use toolpage_browser::FrameId;
use toolpage_core::{Outcome, Reply};

use super::aftermath::{undeliverable, unknown};
use super::run::Run;
use crate::bridge::{End, Pieces, Step};
use crate::page::{Found, Navigation, Stage};
use crate::{LoadFailure, Page};

/// `reply` with another verdict. A value that the tool gave first is not lost.
pub(super) fn overrule(reply: Reply, verdict: Reply) -> Reply {
    Reply {
        value: reply.value.filter(|value| !value.is_null()),
        notes: reply.notes,
        page: reply.page,
        ..verdict
    }
}

impl Run {
    pub(super) async fn judge_arrival(
        &self,
        page: &Page,
        frame: &FrameId,
        found: &Found,
        navigation: &Navigation,
        reply: Reply,
    ) -> Reply {
        let has_value = reply.has_value();
        let failed = |error: String| Reply::ended(Outcome::Failed, error);
        let url = &navigation.url;
        if let Some(status) = navigation.error_status() {
            let answered = format!("{url} answered HTTP {status}");
            let mut verdict = if navigation.posted && status >= 500 {
                unknown(&format!("{answered} to a POST"))
            } else {
                failed(answered + ".")
            };
            if navigation.stage == Stage::Committed
                && let Some(Ok(End::Value(text))) = self.read(page, frame, found, "readText").await
                && let Some(error) = &mut verdict.error
            {
                *error += &format!(" The page says:\n{}", text.plain());
                verdict.untrusted = true;
            }
            return overrule(reply, verdict);
        }
        let is_unsent =
            navigation.requests == 0 || navigation.error.as_ref().is_some_and(|code| code.contains("CSP"));
        match navigation.failure().or_else(|| navigation.broke_off()) {
            None if has_value => reply,
            None => match self.read(page, frame, found, "readContent").await {
                None => reply
                    .noting("The call led to another origin, so none of that page's content is returned."),
                Some(Ok(End::Value(content))) => Reply { value: Some(content), untrusted: true, ..reply },
                Some(Ok(End::Undeliverable(reason))) => overrule(reply, undeliverable(&reason)),
                Some(_) => reply.noting("The new page could not be read, so there is no result."),
            },
            Some(LoadFailure::Refused(refusal)) if navigation.requests <= 1 && !has_value => {
                overrule(reply, failed(format!("the tool ran, but its request was not sent: {refusal}")))
            }
            Some(LoadFailure::Refused(refusal)) if page.handle().is_empty() => {
                reply.noting(format!("A new tab was stopped: {refusal}"))
            }
            Some(LoadFailure::Refused(_)) => reply,
            Some(_) if navigation.held_back && !has_value => overrule(
                reply,
                failed("the tool ran, but the page stopped its navigation, so nothing was sent.".to_owned()),
            ),
            Some(LoadFailure::NotAPage(status @ (204 | 205))) => {
                reply.noting(format!("The server answered HTTP {status}, so the page gave no result."))
            }
            Some(LoadFailure::NotAPage(_)) => {
                reply.noting("The server answered with a download, so the page gave no result.")
            }
            Some(_) if navigation.by_form && is_unsent && url.starts_with("http") && !has_value => {
                overrule(reply, failed("the form was filled, but the browser did not send it. The page's Content Security Policy (form-action) may forbid it.".to_owned()))
            }
            // Called off before any request, or aimed at another program, as `mailto:` is.
            Some(_)
                if is_unsent || !url.starts_with("http") =>
            {
                reply
            }
            Some(failure) => {
                overrule(reply, unknown(format!("{url} did not load: {failure}").trim_end_matches('.')))
            }
        }
    }

    /// Reads the frame's document. `None` if it is of another origin than the tool, and so must not be read.
    async fn read(
        &self,
        page: &Page,
        frame: &FrameId,
        found: &Found,
        method: &'static str,
    ) -> Option<Result<End, ()>> {
        let content = {
            let state = page.state();
            let frame = state
                .frames
                .get(frame)
                .filter(|frame| frame.origin == found.tool.origin && frame.origin != "null")?;
            frame.realm.as_ref().map(|realm| page.tab().invoke(realm, method, Vec::new()))
        };
        let step = async {
            Step::decode(
                Pieces::default(),
                self.within(self.options.timing.timeout, content?).await.ok()?.ok()?,
            )
        };
        Some(step.await.map(|step| step.end).ok_or(()))
    }
}
