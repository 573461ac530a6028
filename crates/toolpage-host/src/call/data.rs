//! A call on a page with no browser. It takes the steps of any other call, against the deploy that is live.

use std::sync::Arc;

use toolpage_core::{Json, Outcome, Permission, Reply, Tool, limits};

use super::aftermath::{judge, undeliverable};
use super::person::{DEFINITION_CHANGED, void};
use super::run::{Interruption, Run, invalid};
use crate::Error;
use crate::page::{State, Watched};
use crate::site::{DataError, Deploy};

type Ran = Result<Json, DataError>;

fn unavailable(error: Error) -> Reply {
    let outcome = if matches!(error, Error::PageGone { .. }) { Outcome::Invalid } else { Outcome::Failed };
    Reply::ended(outcome, error.to_string())
}

fn conclude(ran: Ran, tool: &Tool) -> Reply {
    let mut reply = match ran.or_else(|error| error.as_value().ok_or(error)) {
        Ok(value) if value.size() > limits::RESULT_BYTES => {
            undeliverable(&format!("it is over the limit of {}.", limits::size(limits::RESULT_BYTES)))
        }
        Ok(value) => judge(value, tool),
        Err(error) => Reply::ended(Outcome::Failed, error.to_string()),
    };
    reply.untrusted = reply.value.is_some() && tool.annotations.untrusted_content_hint;
    reply
}

impl Run {
    pub(super) async fn run_from_files(&mut self, watched: &Watched) -> Result<Reply, Reply> {
        let known = self.page().deploy().map_err(unavailable)?;
        let (deploy, early) =
            self.while_open(self.head_start(watched, &known)).await?.map_err(unavailable)?;
        let (mut tool, mut ran) = self.run_in(watched, deploy, early).await?;
        // A deploy may have taken the file away since the manifest was seen.
        if let Err(DataError::Missing(_)) = ran {
            let deploy = self.live_deploy(watched, false).await?;
            if deploy.find(&self.name).is_none_or(|now| now.tool != tool) {
                self.allow_another_lookup()?;
            }
            (tool, ran) = self.run_in(watched, deploy, None).await?;
        }
        Ok(conclude(ran, &tool))
    }

    /// Asks which deploy is live. A tool that needs nobody's approval runs on the `known` one meanwhile, and
    /// what comes of that is kept only if it is the live one.
    async fn head_start(
        &self,
        watched: &Watched,
        known: &Arc<Deploy>,
    ) -> Result<(Arc<Deploy>, Option<Ran>), Error> {
        let policy = &self.page().surroundings().policy;
        let mut early = std::pin::pin!(async {
            let found =
                known.find(&self.name).filter(|found| policy.permission(&found.tool) == Permission::Free)?;
            Some(watched.site.run(known, found, &self.input.check(&found.tool).ok()?).await)
        });
        let mut live = std::pin::pin!(self.page().revalidate(watched, true));
        let (live, ran) = tokio::select! {
            biased;
            live = &mut live => (live?, None),
            ran = &mut early => (live.await?, Some(ran)),
        };
        Ok(match ran {
            _ if !Arc::ptr_eq(&live, known) => (live, None),
            Some(ran) => (live, ran),
            None => (live, early.await),
        })
    }

    async fn run_in(
        &mut self,
        watched: &Watched,
        mut deploy: Arc<Deploy>,
        early: Option<Ran>,
    ) -> Result<(Arc<Tool>, Ran), Reply> {
        let Some(tool) = deploy.find(&self.name).map(|found| found.tool.clone()) else {
            return Err(self.not_offered(&deploy).await);
        };
        let input = self.checked(&tool)?;
        let is_other = |deploy: &Deploy| deploy.find(&tool.name).is_none_or(|now| now.tool != tool);
        // A person who has been asked in this call was shown this very definition.
        if self.questions == 0 && self.needs_approval(&tool)? {
            let what_changed = |state: &State| {
                state.gone.or(state.deploy.as_deref().is_some_and(is_other).then_some(DEFINITION_CHANGED))
            };
            self.ask_to_run(&tool, &input, what_changed).await?;
            // They may have taken minutes.
            if self.questions > 0 {
                deploy = self.live_deploy(watched, true).await?;
            }
        }
        let found =
            deploy.find(&tool.name).filter(|now| now.tool == tool).ok_or_else(|| void(DEFINITION_CHANGED))?;
        let ran = match early {
            Some(ran) => ran,
            None => self.while_open(watched.site.run(&deploy, found, &input)).await?,
        };
        Ok((tool, ran))
    }

    async fn live_deploy(&self, watched: &Watched, trusts_etag: bool) -> Result<Arc<Deploy>, Reply> {
        self.while_open(self.page().revalidate(watched, trusts_etag)).await?.map_err(unavailable)
    }

    async fn not_offered(&self, deploy: &Deploy) -> Reply {
        if deploy.needs_browser(&self.name) {
            invalid(format!(
                "{} needs a browser, and this page has none. {}",
                self.name,
                deploy.way_to_browser()
            ))
        } else {
            self.no_such_tool().await
        }
    }

    /// Waits for `work` unless the call is cancelled, runs out of time or loses its page.
    async fn while_open<T>(&self, work: impl Future<Output = T>) -> Result<T, Reply> {
        let timeout = self.options.timing.timeout;
        let unless_gone = async {
            tokio::select! {
                biased;
                reason = self.page().until(|state| state.gone) => Err(reason),
                result = work => Ok(result),
            }
        };
        let reason = match self.within(timeout, unless_gone).await {
            Ok(Ok(result)) => return Ok(result),
            Ok(Err(gone)) => gone.to_owned(),
            Err(Interruption::Cancelled) => "the call was cancelled".to_owned(),
            Err(Interruption::Deadline) => format!("the site did not answer within {timeout:?} (--timeout)"),
        };
        Err(Reply::ended(
            Outcome::Unknown,
            format!("{reason}. The tool only reads, so it is safe to call again."),
        ))
    }
}
