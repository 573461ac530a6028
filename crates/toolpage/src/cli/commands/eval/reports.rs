//! The files that a run reads its baseline from and saves itself to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use toolpage_eval::evaluation::{Baseline, Destination, Report};

use super::EvalArguments;
use crate::cli::commands::stage::{check_destinations, real};
use crate::cli::failure::Failure;

const SHORTEST_REST: Duration = Duration::from_millis(500);
/// A report is written whole each time. Resting this many times as long keeps that to a small share of any run.
const REST: u32 = 20;

pub struct Reports {
    baseline: Option<Baseline>,
    destinations: Vec<Destination>,
    rests_until: Instant,
}

impl Reports {
    pub fn prepare(arguments: &EvalArguments) -> Result<Self, Failure> {
        let EvalArguments { report, html, baseline, suite, page, .. } = arguments;
        check_destinations([suite, &PathBuf::from(page)], report.iter().chain(html))?;
        check_destinations(baseline, html)?;
        let is_baseline =
            |path: &Path| baseline.as_ref().is_some_and(|baseline| real(baseline) == real(path));
        if report.as_deref().is_some_and(is_baseline) && !arguments.filter.is_empty() {
            return Err(Failure::misuse(
                "with --filter, this would replace the baseline with part of the suite. Give --report another file.",
            ));
        }
        let json = report.iter().map(|path| Destination::json(path, is_baseline(path)));
        let destinations = json.chain(html.iter().map(|path| Destination::html(path)));
        Ok(Self {
            baseline: baseline.as_deref().map(Baseline::load).transpose().map_err(Failure::misuse)?,
            destinations: destinations.collect::<Result<_, _>>().map_err(Failure::misuse)?,
            rests_until: Instant::now(),
        })
    }

    /// Waits until it is worth saving again.
    pub async fn due(&self) {
        sleep_until(self.rests_until).await;
    }

    pub fn save(&mut self, report: &mut Report) -> Result<(), Failure> {
        let started = Instant::now();
        self.baseline.iter().for_each(|baseline| baseline.compare(report));
        let saved: Vec<_> =
            self.destinations.iter_mut().map(|destination| destination.save(report)).collect();
        self.rests_until = Instant::now() + SHORTEST_REST.max(started.elapsed() * REST);
        saved.into_iter().collect::<Result<_, _>>().map_err(Failure::misuse)
    }

    pub fn saved(&self) -> impl Iterator<Item = &Path> {
        self.destinations.iter().filter_map(Destination::saved)
    }
}
