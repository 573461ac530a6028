//! Trials, counted.

use serde::{Deserialize, Serialize};
use toolpage_core::Outcome;

use super::statistics::wilson;
use super::{Grade, Trial};
use crate::model::Tokens;

/// The counts for a case or for a suite.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// Trials that passed.
    pub passed: usize,
    /// Trials that failed.
    pub failed: usize,
    /// Trials that could not be judged.
    pub errors: usize,
    /// The share of passes among the trials that were judged, if any were.
    pub rate: Option<f64>,
    /// Its 95% Wilson interval.
    pub interval: Option<[f64; 2]>,
    /// The model's answers, in all trials.
    pub steps: usize,
    /// What they cost.
    pub tokens: Tokens,
    /// Calls in which the tool itself failed. Only a suite's `result` makes that fail a trial.
    pub failed_calls: usize,
}

/// A share in whole percent. Only all is 100%, and only none is 0%.
pub fn percent(share: f64) -> String {
    let whole = (share * 100.0).round();
    format!("{}%", if share > 0.0 && share < 1.0 { whole.clamp(1.0, 99.0) } else { whole })
}

impl Tally {
    pub(super) fn add(&mut self, trial: &Trial) {
        match trial.grade {
            Grade::Pass => self.passed += 1,
            Grade::Fail => self.failed += 1,
            Grade::Error => self.errors += 1,
        }
        self.interval = wilson(self.passed, self.failed);
        self.rate = self.interval.map(|_| self.passed as f64 / self.judged() as f64);
        self.steps += trial.steps.len();
        trial.steps.iter().for_each(|step| self.tokens += step.tokens);
        self.failed_calls += trial.calls().filter(|call| call.outcome == Outcome::Failed).count();
    }

    /// Trials that passed or failed.
    pub fn judged(&self) -> usize {
        self.passed + self.failed
    }

    /// All the trials that have ended.
    pub fn trials(&self) -> usize {
        self.judged() + self.errors
    }

    /// The worst that happened, if anything has.
    pub fn grade(&self) -> Option<Grade> {
        let counts = [(self.failed, Grade::Fail), (self.errors, Grade::Error), (self.passed, Grade::Pass)];
        counts.into_iter().find_map(|(count, grade)| (count > 0).then_some(grade))
    }

    /// The interval in words, such as `38% to 96%`.
    pub fn range(&self) -> Option<String> {
        self.interval.map(|[low, high]| format!("{} to {}", percent(low), percent(high)))
    }

    /// The mean number of steps in a trial.
    pub fn mean_steps(&self) -> f64 {
        self.steps as f64 / self.trials().max(1) as f64
    }
}

impl Grade {
    /// Its name in JSON and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }
}
