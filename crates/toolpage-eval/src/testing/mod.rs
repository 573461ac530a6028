//! Running a case with no model: its required calls are made in written order, with inputs that fit.

mod details;
mod history;
mod junit;
#[cfg(test)]
mod properties;
mod report;
mod step;

use std::time::{Duration, Instant};

use toolpage_host::Error;

pub use report::{CaseReport, Report, Status, StepReport, SuiteReport, Totals};

use crate::stage::Stage;
use crate::suite::Case;

/// Runs cases.
pub struct Tester {
    /// Where.
    pub stage: Stage,
    /// How long a call waits for its tool to appear.
    pub patience: Duration,
    /// The calls in a case's messages are made first.
    pub replays: bool,
}

impl Tester {
    /// Runs a case on a fresh page, up to its first failure. It is an error only if there is no page.
    pub async fn run(&self, case: &Case) -> Result<CaseReport, Error> {
        let (started, mut calls) = (Instant::now(), case.calls());
        let why_none = match calls.is_empty() {
            true => "it expects no call, which only a model can get wrong",
            false => "its calls are all optional",
        };
        calls.retain(|call| !call.optional);
        if calls.is_empty() {
            return Ok(CaseReport::without_calls(case, Status::Skipped, why_none));
        }
        let mut visit = self.stage.visit().await?;
        let mut steps = if self.replays { self.replay(case, &mut visit).await } else { Vec::new() };
        for call in calls {
            let may_go_on = steps.iter().all(|step| step.status != Status::Failed);
            steps.push(if may_go_on { self.step(call, &mut visit).await } else { StepReport::not_run(call) });
        }
        visit.leave().await;
        Ok(CaseReport::of_steps(case, steps, started.elapsed()))
    }
}
