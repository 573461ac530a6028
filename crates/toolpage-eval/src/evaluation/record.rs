//! What is kept of one trial.

use std::collections::HashSet;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use toolpage_core::names::own_name;
use toolpage_core::text::clip;
use toolpage_core::{Outcome, Reply, Tools};

use super::grade::grade;
use crate::agent::{Ending, Event};
use crate::matching::ActualCall;
use crate::model::{Request, Tokens};
use crate::normalise;
use crate::suite::Case;

/// Of one text or value in a report. Matching sees all of it.
const LONGEST_KEPT: usize = 8_000;

/// One run of one case.
#[derive(Debug, Clone, Serialize)]
pub struct Trial {
    /// Which run, counted from one.
    pub run: usize,
    /// The verdict.
    pub grade: Grade,
    /// Why it did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How long it took, pauses included.
    pub millis: u128,
    /// The calls that were expected, each beside the one that it was held against.
    pub checks: Vec<Check>,
    /// Each answer of the model's.
    pub steps: Vec<Step>,
}

/// The verdict on a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// The model made the expected calls and no others.
    Pass,
    /// It did not.
    Fail,
    /// Something other than the model's choices kept the trial from being judged.
    Error,
}

/// An expected call, a call that was made, or both.
#[derive(Debug, Clone, Serialize)]
pub struct Check {
    /// As the suite wrote it, or `None` for a call too many.
    pub expected: Option<Value>,
    /// Its place among all the trial's calls, or `None` for one that never came.
    pub call: Option<usize>,
    /// Empty if it passed.
    pub problems: Vec<String>,
}

/// One answer, and what its calls gave.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Step {
    /// Tools that the step before did not have. At the first, that is all of them.
    pub added: Vec<String>,
    /// Tools that it had, and that are gone.
    pub removed: Vec<String>,
    /// The model's words.
    pub text: String,
    /// Its calls.
    pub calls: Vec<CallRecord>,
    /// What it cost.
    pub tokens: Tokens,
}

/// A call that was made. A value that is too long to keep becomes the start of its text.
#[derive(Debug, Clone, Serialize)]
pub struct CallRecord {
    /// The tool's name on the page.
    pub tool: String,
    /// Its input.
    pub arguments: Value,
    /// How it ended.
    pub outcome: Outcome,
    /// What `result` in a suite is held against.
    pub result: Value,
}

impl Trial {
    /// Its calls, in order.
    pub fn calls(&self) -> impl Iterator<Item = &CallRecord> {
        self.steps.iter().flat_map(|step| &step.calls)
    }
}

/// Follows an agent's events.
pub(super) struct Recorder<'a> {
    case: &'a Case,
    is_mocked: bool,
    /// The tools at the last step that was answered, and those at the one under way.
    tools: (Tools, Tools),
    steps: Vec<Step>,
    calls: Vec<ActualCall>,
}

fn kept(value: &Value) -> Value {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if text.chars().nth(LONGEST_KEPT).is_some() { clip(&text, LONGEST_KEPT).into() } else { value.clone() }
}

fn only_in(these: &Tools, others: &Tools) -> Vec<String> {
    let others: HashSet<_> = others.iter().map(|tool| &tool.name).collect();
    these.iter().map(|tool| &tool.name).filter(|name| !others.contains(name)).cloned().collect()
}

impl<'a> Recorder<'a> {
    pub fn new(case: &'a Case, is_mocked: bool) -> Self {
        Self { case, is_mocked, tools: Default::default(), steps: Vec::new(), calls: Vec::new() }
    }

    pub fn note(&mut self, event: Event<'_>) {
        match event {
            Event::Offered(tools) => self.tools.0 = std::mem::replace(&mut self.tools.1, tools.clone()),
            Event::Answered(answer) => self.steps.push(Step {
                added: only_in(&self.tools.1, &self.tools.0),
                removed: only_in(&self.tools.0, &self.tools.1),
                text: clip(&answer.text, LONGEST_KEPT).into_owned(),
                calls: Vec::new(),
                tokens: answer.tokens,
            }),
            Event::Called(request, reply) => self.called(request, reply),
            Event::Paused(_) => {}
        }
    }

    fn called(&mut self, Request { tool, arguments }: &Request, reply: &Reply) {
        let mock = reply.value.as_ref().filter(|_| self.is_mocked).and_then(|value| value.parse().ok());
        let result = mock.unwrap_or_else(|| normalise::result(reply));
        if let Some(step) = self.steps.last_mut() {
            let (tool, outcome) = (clip(tool, LONGEST_KEPT).into_owned(), reply.outcome);
            step.calls.push(CallRecord { tool, arguments: kept(arguments), outcome, result: kept(&result) });
        }
        // Suites know nothing of frame suffixes, but a frame's tool must not pass for the page's own.
        let bare = own_name(tool);
        let keeps_suffix = self.tools.1.iter().any(|known| known.name == bare)
            || self.case.calls().iter().any(|call| call.name == *tool);
        let name = if keeps_suffix { tool } else { bare }.to_owned();
        self.calls.push(ActualCall { name, arguments: arguments.clone(), result });
    }

    /// `ending` has the words of whatever broke the trial off.
    pub fn finish(self, run: usize, took: Duration, ending: Result<Ending, String>) -> Trial {
        let outcomes: Vec<_> =
            self.steps.iter().flat_map(|step| &step.calls).map(|call| call.outcome).collect();
        let (grade, reason, checks) = grade(self.case, &self.calls, &outcomes, ending);
        Trial { run, grade, reason, millis: took.as_millis(), checks, steps: self.steps }
    }
}
