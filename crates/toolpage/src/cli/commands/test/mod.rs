//! `test`.

mod arguments;
mod render;

use std::pin::pin;
use std::time::Duration;

use futures_util::StreamExt;
use indicatif::ProgressBar;
use toolpage_eval::save;
use toolpage_eval::snapshot::Snapshot;
use toolpage_eval::stage::side_by_side;
use toolpage_eval::suite::{Case, Suite};
use toolpage_eval::testing::{CaseReport, Report, Status, SuiteReport, Tester, Totals};
use toolpage_host::Home;

pub use arguments::TestArguments;

use super::stage::{check_destinations, stage};
use crate::cli::failure::{FINDINGS, Failure, UNAVAILABLE};
use crate::cli::output::{Output, say};
use crate::cli::signals;

/// How long suites expect a late tool to be waited for.
const PATIENCE: Duration = Duration::from_secs(5);

pub async fn run(arguments: &TestArguments, home: &Home, output: &Output) -> Result<u8, Failure> {
    let suites = arguments.suites.iter().map(|path| Suite::load(path));
    let suites = suites.collect::<Result<Vec<_>, _>>().map_err(Failure::misuse)?;
    let cases = picked(&suites, &arguments.filter)?;
    let snapshot = arguments.snapshot.as_deref().map(Snapshot::open).transpose().map_err(Failure::misuse)?;
    check_destinations(
        arguments.suites.iter().chain(&arguments.snapshot),
        arguments.junit.iter().chain(&arguments.report),
    )?;
    let stage = stage(&arguments.page, &arguments.host, arguments.timing.timing(), arguments.yes, home)?;
    let tester =
        Tester { stage, patience: arguments.timing.wait.unwrap_or(PATIENCE), replays: !arguments.no_replay };

    let mut ended: Vec<_> = cases.iter().map(|_| None).collect();
    let mut comparison = None;
    let work = async {
        if let Some(snapshot) = &snapshot {
            let listing = tester.stage.visit().await?.page().listing().await?;
            listing.notes.iter().for_each(|note| say("note", note));
            comparison = Some(snapshot.compare(&listing, arguments.update)?);
        }
        run_cases(&tester, &cases, arguments, &mut ended).await
    };
    let finished = signals::interruption().run_until_cancelled(work).await;
    tester.stage.host.shutdown().await;
    let interrupted = finished.transpose()?.is_none();

    let empty = |suite: &Suite| SuiteReport { file: suite.path.display().to_string(), cases: Vec::new() };
    let (page, totals, suites) =
        (arguments.page.clone(), Totals::default(), suites.iter().map(empty).collect());
    let mut report = Report { page, totals, interrupted, suites, snapshot: comparison };
    for ((suite, case), ended) in cases.into_iter().zip(ended) {
        let not_run = || CaseReport::without_calls(case, Status::Skipped, "the run was interrupted");
        report.add(suite, ended.unwrap_or_else(not_run));
    }
    write_reports(&report, arguments)?;
    output.print(&report, || Some(render::report(&report, output)));
    Ok(match report.has_failed() {
        _ if interrupted => UNAVAILABLE,
        true => FINDINGS,
        false => 0,
    })
}

/// The cases to run, each with the index of its suite.
fn picked<'a>(suites: &'a [Suite], filters: &[String]) -> Result<Vec<(usize, &'a Case)>, Failure> {
    let all = suites
        .iter()
        .enumerate()
        .flat_map(|(index, suite)| suite.cases.iter().map(move |case| (index, case)));
    let cases: Vec<_> = all.filter(|(_, case)| case.is_picked_by(filters)).collect();
    if cases.is_empty() && !filters.is_empty() {
        return Err(Failure::misuse(
            "no case has the text of --filter in its name. Give a part of a case's name.",
        ));
    }
    Ok(cases)
}

/// A page that has never loaded ends the run. One that fails later fails only its case.
async fn run_cases(
    tester: &Tester,
    cases: &[(usize, &Case)],
    arguments: &TestArguments,
    ended: &mut [Option<CaseReport>],
) -> Result<(), Failure> {
    let progress = ProgressBar::new(cases.len() as u64);
    let jobs = arguments.jobs(tester.stage.shares_profile);
    let mut results = pin!(side_by_side(cases.iter().map(|(_, case)| tester.run(case)), jobs));
    while let Some((index, result)) = results.next().await {
        ended[index] = Some(match result {
            Ok(report) => report,
            Err(error) if ended.iter().flatten().all(|case| case.steps.is_empty()) => {
                return Err(error.into());
            }
            Err(error) => CaseReport::without_calls(cases[index].1, Status::Failed, error),
        });
        progress.inc(1);
    }
    Ok(())
}

fn write_reports(report: &Report, arguments: &TestArguments) -> Result<(), Failure> {
    if let Some(path) = &arguments.junit {
        save(path, &report.junit().map_err(Failure::unavailable)?)?;
    }
    if let Some(path) = &arguments.report {
        save(path, &(serde_json::to_string_pretty(report).map_err(Failure::unavailable)? + "\n"))?;
    }
    Ok(())
}
