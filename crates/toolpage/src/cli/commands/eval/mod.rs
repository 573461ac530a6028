//! `eval`: a suite, run with a model.

mod arguments;
mod reports;
mod summary;

use std::num::NonZeroUsize;
use std::path::Path;
use std::pin::pin;
use std::time::Duration;

use futures_util::StreamExt;
use toolpage_core::text::counted;
use toolpage_eval::agent::Agent;
use toolpage_eval::evaluation::{Evaluation, Report, Setting, Subject, Tally};
use toolpage_eval::model::Model;
use toolpage_eval::suite::{Message, Suite, load_tools};
use toolpage_host::Home;

pub use arguments::EvalArguments;

use super::stage::stage;
use crate::cli::failure::{FINDINGS, Failure};
use crate::cli::output::{Output, say};
use crate::cli::progress;
use crate::cli::signals::interruption;
use reports::Reports;

const USUAL_JOBS: usize = 4;

pub async fn run(arguments: EvalArguments, home: &Home, output: &Output) -> Result<u8, Failure> {
    let mut cases = Suite::load(&arguments.suite).map_err(Failure::misuse)?.cases;
    cases.retain(|case| case.is_picked_by(&arguments.filter));
    if cases.is_empty() {
        return Err(Failure::misuse("no case has that in its name. Check --filter."));
    }
    if let Some(case) =
        cases.iter().find(|case| !case.messages.iter().any(|it| matches!(it, Message::User(_))))
    {
        let place = format!("{}:{}", arguments.suite.display(), case.line);
        return Err(Failure::misuse(format!(
            "{place}: this case asks the model nothing. Add a user's message."
        )));
    }
    let model = Model::new(arguments.model.clone(), arguments.base_url.as_deref(), arguments.model_timeout);
    let model = model.map_err(Failure::misuse)?;
    let subject = subject(&arguments, home)?;
    let mut reports = Reports::prepare(&arguments)?;
    let setting = Setting {
        page: arguments.page,
        mocked: matches!(subject, Subject::Tools(_)),
        suite: arguments.suite.display().to_string(),
        model: model.name().to_string(),
        runs: arguments.runs,
        max_steps: arguments.max_steps,
        threshold: arguments.threshold,
    };
    let mut report = Report::new(setting, &cases);
    let agent =
        Agent { model: &model, max_steps: arguments.max_steps, max_result: arguments.max_result.get() };
    // Trials that share cookies and storage would disturb each other.
    let usual_jobs =
        if matches!(&subject, Subject::Page(stage) if stage.shares_profile) { 1 } else { USUAL_JOBS };
    let jobs = NonZeroUsize::new(arguments.jobs.unwrap_or(usual_jobs)).unwrap_or(NonZeroUsize::MIN);

    let stopped =
        collect(&Evaluation::new(agent, &subject, &cases), jobs, &mut report, &mut reports).await.err();
    report.error = stopped.as_ref().map(|failure| failure.message.clone());
    let saved = reports.save(&mut report);
    if let Subject::Page(stage) = &subject {
        stage.host.shutdown().await;
    }
    // Results that tokens were spent on are printed, whatever else has gone wrong.
    let failure = stopped.or(saved.err());
    report.error = failure.as_ref().map(|failure| failure.message.clone());
    output.print(&report, || (report.summary.trials() > 0).then(|| summary::text(&report, output)));
    reports.saved().for_each(|path| say("saved", &path.display().to_string()));
    if let Some(failure) = failure {
        say("error", &failure.message);
        return Ok(failure.exit_code);
    }
    Ok(if report.passed { 0 } else { FINDINGS })
}

fn subject(arguments: &EvalArguments, home: &Home) -> Result<Subject, Failure> {
    let file = Path::new(&arguments.page);
    if arguments.page.ends_with(".json")
        && file.is_file()
        && let Some(tools) = load_tools(file).map_err(Failure::misuse)?
    {
        return Ok(Subject::mocked(tools));
    }
    let stage = stage(&arguments.page, &arguments.host, arguments.timing.timing(), arguments.yes, home)?;
    Ok(Subject::Page(Box::new(stage)))
}

/// Adds trials to the report until they have all ended, or something stops them.
async fn collect(
    evaluation: &Evaluation<'_>,
    jobs: NonZeroUsize,
    report: &mut Report,
    reports: &mut Reports,
) -> Result<(), Failure> {
    let bar = progress::bar("{bar:30} {pos}/{len} trials  {elapsed}  {msg}");
    bar.set_length(report.planned() as u64);
    bar.enable_steady_tick(Duration::from_millis(250));
    let on_pause = |pause: Duration| {
        let words = format!("the provider is busy, so all trials wait {:.1} s", pause.as_secs_f64());
        if bar.is_hidden() { say("note", &words) } else { bar.set_message(words) }
    };
    let interrupted = interruption();
    let mut trials = pin!(evaluation.trials(report.setting.runs, jobs, &on_pause));
    let mut is_saved = true;
    loop {
        tokio::select! {
            biased;
            () = interrupted.cancelled() => return Err(Failure::unavailable("interrupted.")),
            () = reports.due(), if !is_saved && !report.complete => {
                reports.save(report)?;
                is_saved = true;
            }
            next = trials.next() => match next {
                None => return Ok(()),
                Some(Err(stop)) if stop.is_misuse() => return Err(Failure::misuse(stop)),
                Some(Err(stop)) => return Err(Failure::unavailable(stop)),
                Some(Ok((case, trial))) => {
                    report.add(case, trial);
                    is_saved = false;
                    let Tally { passed, failed, errors, .. } = report.summary;
                    bar.set_message(format!("{passed} passed, {failed} failed, {}", counted(errors, "error")));
                    bar.inc(1);
                }
            },
        }
    }
}
