//! What a run found, in the shape that `test --json` prints.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use toolpage_core::text::clip;
use toolpage_core::{Outcome, Reply};

use crate::matching::Mismatch;
use crate::snapshot::Comparison;
use crate::suite::{Case, ExpectedCall};

/// A longer result is judged whole, and kept only as the start of its JSON text.
const LONGEST_KEPT_RESULT: usize = 20_000;

/// A whole run.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The page, as it was named.
    pub page: String,
    /// The cases of all suites, counted.
    #[serde(flatten)]
    pub totals: Totals,
    /// The run was cut short, and its remaining cases are skipped.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// The suites, in the order given.
    pub suites: Vec<SuiteReport>,
    /// How the tools compare with a snapshot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Comparison>,
}

/// How many cases ended in each way.
#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Totals {
    /// Every call did as expected.
    pub passed: usize,
    /// One did not.
    pub failed: usize,
    /// Nothing was run.
    pub skipped: usize,
}

/// One file's cases, in written order.
#[derive(Debug, Serialize)]
pub struct SuiteReport {
    /// Its path.
    pub file: String,
    /// Those that the filter picked.
    pub cases: Vec<CaseReport>,
}

/// How a case or a step ended.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// As expected.
    Passed,
    /// Otherwise.
    Failed,
    /// It was not run, or does not count.
    #[default]
    Skipped,
}

/// One case.
#[derive(Debug, Serialize)]
pub struct CaseReport {
    /// Its name.
    pub name: String,
    /// Where it starts in its file.
    pub line: usize,
    /// How it ended.
    pub status: Status,
    /// Why it failed or was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How long it took, its page's loading included.
    pub seconds: f64,
    /// Its calls.
    pub steps: Vec<StepReport>,
}

/// One call.
#[derive(Debug, Default, Serialize)]
pub struct StepReport {
    /// The tool's name in the suite.
    pub tool: String,
    /// How it ended.
    pub status: Status,
    /// It is from the case's messages.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
    /// What the suite says of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<ExpectedCall>,
    /// What it was called with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Value>,
    /// The host's verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// Its normalised result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// What went wrong, other than a difference in the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// How the result differs from the expected one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mismatches: Vec<Mismatch>,
    /// What else happened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Report {
    /// Adds a case to the suite with that index.
    pub fn add(&mut self, suite: usize, case: CaseReport) {
        *match case.status {
            Status::Passed => &mut self.totals.passed,
            Status::Failed => &mut self.totals.failed,
            Status::Skipped => &mut self.totals.skipped,
        } += 1;
        self.suites[suite].cases.push(case);
    }

    /// Whether a case failed, or the tools differ from their snapshot.
    pub fn has_failed(&self) -> bool {
        self.totals.failed > 0 || self.snapshot.as_ref().is_some_and(Comparison::has_failed)
    }
}

impl CaseReport {
    /// A case that ended before its first call.
    pub fn without_calls(case: &Case, status: Status, reason: impl ToString) -> Self {
        Self { status, reason: Some(reason.to_string()), ..Self::of_steps(case, Vec::new(), Duration::ZERO) }
    }

    pub(super) fn of_steps(case: &Case, steps: Vec<StepReport>, time: Duration) -> Self {
        let failed = steps.iter().find(|step| step.status == Status::Failed);
        let reason = failed.map(|step| {
            let first = step.error.clone().or(step.mismatches.first().map(Mismatch::to_string));
            format!("{}: {}", step.tool, first.unwrap_or_default())
        });
        let status = if failed.is_some() { Status::Failed } else { Status::Passed };
        let seconds = time.as_millis() as f64 / 1000.0;
        Self { name: case.name.clone(), line: case.line, status, reason, seconds, steps }
    }
}

impl StepReport {
    pub(super) fn named(tool: &str) -> Self {
        Self { tool: tool.to_owned(), ..Self::default() }
    }

    pub(super) fn not_run(call: &ExpectedCall) -> Self {
        Self { expected: Some(call.clone()), ..Self::named(&call.name) }
    }

    pub(super) fn of_reply(tool: &str, input: Value, reply: &Reply, result: Value) -> Self {
        let text = result.to_string();
        let is_long = text.chars().nth(LONGEST_KEPT_RESULT).is_some();
        Self {
            status: Status::Passed,
            input: Some(input),
            outcome: Some(reply.outcome),
            result: Some(if is_long { clip(&text, LONGEST_KEPT_RESULT).into() } else { result }),
            notes: reply.notes.clone(),
            ..Self::named(tool)
        }
    }
}
