//! A suite run with a model, many times over, and what the results allow one to say.

mod baseline;
mod comparison;
mod files;
mod grade;
mod html;
mod record;
mod report;
mod statistics;
mod subject;
mod tally;

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt};

pub use baseline::{Baseline, BaselineError, MOST_RUNS};
pub use comparison::{Change, Comparison, Difference};
pub use files::{Destination, SaveError};
pub use record::{CallRecord, Check, Grade, Step, Trial};
pub use report::{CaseReport, Report, Setting};
pub use subject::Subject;
pub use tally::{Tally, percent};

use crate::agent::{Agent, AgentError, Event, Toolbox};
use crate::model::{Conversation, ModelError};
use crate::stage::side_by_side;
use crate::suite::{Case, Message};
use record::Recorder;

/// Why no more trials are started: they would all end as this one did.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    /// The model cannot be used.
    #[error(transparent)]
    Model(ModelError),
    /// The page has never loaded.
    #[error(transparent)]
    Page(toolpage_host::Error),
    /// It has never had a tool, so a case that allows no call would pass for nothing.
    #[error("the page has no tools to offer a model. `toolpage tools PAGE` says why.")]
    NoTools,
}

impl Stop {
    /// Whether the person's set-up is at fault.
    pub fn is_misuse(&self) -> bool {
        match self {
            Self::Model(error) => error.is_misuse(),
            Self::Page(error) => error.is_misuse(),
            Self::NoTools => false,
        }
    }
}

/// Cases, a model, and the tools that it gets.
pub struct Evaluation<'a> {
    agent: Agent<'a>,
    subject: &'a Subject,
    cases: &'a [Case],
    has_opened: Cell<bool>,
}

impl<'a> Evaluation<'a> {
    /// Nothing runs until [`Evaluation::trials`] is polled.
    pub fn new(agent: Agent<'a>, subject: &'a Subject, cases: &'a [Case]) -> Self {
        Self { agent, subject, cases, has_opened: Cell::new(false) }
    }

    /// Yields each trial as it ends, with its case's index. Every case has a turn before any has another,
    /// so that a run which is cut short still covers the suite.
    pub fn trials(
        &self,
        runs: usize,
        jobs: NonZeroUsize,
        on_pause: &'a dyn Fn(Duration),
    ) -> impl Stream<Item = Result<(usize, Trial), Stop>> {
        let cases = self.cases;
        let work =
            (1..=runs).flat_map(move |run| cases.iter().map(move |case| self.trial(case, run, on_pause)));
        side_by_side(work, jobs).map(|(index, trial)| Ok((index % cases.len(), trial?)))
    }

    fn conversation(&self, case: &Case) -> Conversation {
        let mut conversation = self.agent.conversation();
        for message in &case.messages {
            match message {
                Message::User(text) => conversation.user_said(text),
                Message::Model(text) => conversation.model_said(text),
                Message::Call { name, arguments } => conversation.model_called(name, arguments.clone()),
                Message::Response { name, value } => {
                    let text = value.as_str().filter(|text| !text.trim().is_empty());
                    let text = text.map_or_else(|| value.to_string(), str::to_owned);
                    conversation.tool_returned(name, text, false);
                }
            }
        }
        conversation
    }

    async fn trial(&self, case: &Case, run: usize, on_pause: &dyn Fn(Duration)) -> Result<Trial, Stop> {
        let started = Instant::now();
        let mut recorder = Recorder::new(case, matches!(self.subject, Subject::Tools(_)));
        let work = async {
            let mut toolbox = self.subject.open(case).await.map_err(Stop::Page)?;
            if toolbox.tools().await.map_err(Stop::Page)?.is_empty() {
                return Err(Stop::NoTools);
            }
            self.has_opened.set(true);
            let tell = |event: Event<'_>| match event {
                Event::Paused(pause) => on_pause(pause),
                event => recorder.note(event),
            };
            let ending = self.agent.run(&mut self.conversation(case), &mut toolbox, tell).await;
            toolbox.leave().await;
            Ok(ending)
        };
        let ending = match work.await {
            Ok(Err(AgentError::Model(error))) if error.is_lasting() => return Err(Stop::Model(error)),
            Ok(ending) => ending.map_err(|error| error.to_string()),
            Err(stop) if self.has_opened.get() => Err(stop.to_string()),
            Err(stop) => return Err(stop),
        };
        Ok(recorder.finish(run, started.elapsed(), ending))
    }
}
