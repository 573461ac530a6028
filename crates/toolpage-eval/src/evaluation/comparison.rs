//! Which changes since a baseline are more than chance.

use serde::Serialize;

use super::report::readable_time;
use super::statistics::fisher;

const SIGNIFICANT: f64 = 0.05;

/// How a report stands against a baseline.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// The baseline's model.
    pub model: String,
    /// When the baseline started.
    pub started: String,
    /// Whether all its trials had ended.
    pub complete: bool,
    /// Over the cases that are the same in both, and were judged in both.
    pub overall: Difference,
    /// The baseline's cases that this run does not have.
    pub missing: Vec<String>,
}

/// Counts then and now, each as `[passed, failed]`.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Difference {
    /// What they amount to.
    pub change: Change,
    /// In the baseline.
    pub before: [usize; 2],
    /// In this run.
    pub after: [usize; 2],
    /// How often chance alone would part them this far.
    pub p: Option<f64>,
}

/// What became of a pass rate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Higher, by more than chance.
    Better,
    /// Lower, by more than chance.
    Worse,
    /// Different, by no more than chance could give.
    Noise,
    /// Equal.
    Same,
    /// The baseline has no case of this name.
    New,
    /// The baseline's case has other messages or expects other calls.
    Edited,
    /// One side has no trial that was judged.
    Unjudged,
}

impl Difference {
    pub(super) fn between(before: [usize; 2], after: [usize; 2]) -> Self {
        let p = (before != [0, 0] && after != [0, 0]).then(|| fisher(before, after));
        let (then, now) = (before[0] * after[1], after[0] * before[1]);
        let change = match p {
            None => Change::Unjudged,
            Some(_) if then == now => Change::Same,
            Some(p) if p >= SIGNIFICANT => Change::Noise,
            Some(_) if now > then => Change::Better,
            Some(_) => Change::Worse,
        };
        Self { change, before, after, p }
    }

    /// A few words, such as `worse: was 5/5`.
    pub fn words(&self) -> String {
        let was = format!("was {}", fraction(self.before));
        match self.change {
            Change::Better => format!("better: {was}"),
            Change::Worse => format!("worse: {was}"),
            Change::Noise => format!("within noise: {was}"),
            Change::Same => "unchanged".to_owned(),
            Change::New => "new".to_owned(),
            Change::Edited => "edited, so not compared".to_owned(),
            Change::Unjudged => "nothing to compare".to_owned(),
        }
    }
}

impl Comparison {
    /// One sentence on the cases that both have.
    pub fn words(&self) -> String {
        let Difference { change, before, after, .. } = self.overall;
        let which = if self.complete { "the baseline" } else { "the incomplete baseline" };
        let baseline = format!("{which} ({}, {})", self.model, readable_time(&self.started));
        let verdict = match change {
            Change::Better => "Better than",
            Change::Worse => "Worse than",
            Change::Noise => "Within noise of",
            Change::Same => "Level with",
            Change::New | Change::Edited | Change::Unjudged => {
                return format!("No case can be compared with {baseline}.");
            }
        };
        format!(
            "{verdict} {baseline}: {} then and {} now, on the same cases.",
            fraction(before),
            fraction(after)
        )
    }
}

fn fraction([passed, failed]: [usize; 2]) -> String {
    format!("{passed}/{}", passed + failed)
}
