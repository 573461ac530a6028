//! An evaluation's results for a terminal.

use toolpage_core::text::{clip, counted, visible};
use toolpage_eval::evaluation::{CaseReport, Change, Grade, Report, percent};

use crate::cli::output::Output;

const LONGEST_NAME: usize = 80;
const LONGEST_REASON: usize = 500;
const MOST_REASONS: usize = 3;

/// Someone else's words on one line, so that they cannot pass for a line of ours.
fn line(text: &str, chars: usize) -> String {
    visible(&clip(text, chars).replace(['\n', '\t'], " ")).into_owned()
}

fn case_lines(case: &CaseReport, runs: usize, output: &Output) -> Vec<String> {
    let tally = &case.summary;
    let Some(grade) = tally.grade() else { return Vec::new() };
    let colour = match grade {
        Grade::Pass => "32",
        Grade::Fail => "31",
        Grade::Error => "33",
    };
    let mut head = output.styled(colour, &format!("{:5}  ", grade.name()));
    if runs > 1 {
        let (width, range) = (runs.to_string().len(), tally.range().unwrap_or_default());
        head += &format!(
            "{:>width$}/{:<width$}  {}  ",
            tally.passed,
            tally.judged(),
            output.styled("2", &format!("{range:11}"))
        );
    }
    head += &line(&case.name, LONGEST_NAME);
    if let Some(difference) = case.baseline.filter(|difference| difference.change != Change::Same) {
        head += &format!("  {}", output.bold(&format!("({})", difference.words())));
    }

    let mut reasons: Vec<_> =
        case.trials.iter().filter_map(|it| Some((it.reason.as_deref()?, it.grade))).collect();
    reasons.sort_by_key(|(reason, _)| *reason);
    let mut alike: Vec<_> = reasons.chunk_by(|a, b| a == b).collect();
    alike.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let reason = |group: &&[(&str, Grade)]| {
        let (reason, grade) = group[0];
        let count = if runs > 1 { format!("{}× {}: ", group.len(), grade.name()) } else { String::new() };
        format!("{:7}{count}{}", "", line(reason, LONGEST_REASON))
    };
    let more = alike.len().checked_sub(MOST_REASONS).filter(|more| *more > 0);
    let more = more.map(|more| format!("{:7}and {}", "", counted(more, "other reason")));
    [head].into_iter().chain(alike.iter().take(MOST_REASONS).map(reason)).chain(more).collect()
}

pub fn text(report: &Report, output: &Output) -> String {
    let (tally, setting) = (&report.summary, &report.setting);
    let mut lines: Vec<_> =
        report.cases.iter().flat_map(|case| case_lines(case, setting.runs, output)).collect();
    let rate =
        tally.rate.zip(tally.range()).map_or("No trial could be judged".to_owned(), |(rate, range)| {
            format!("{} (95% interval {range})", output.bold(&format!("Pass rate {}", percent(rate))))
        });
    lines.extend([
        String::new(),
        format!(
            "{rate}: {} passed, {} failed, {}.",
            tally.passed,
            tally.failed,
            counted(tally.errors, "error")
        ),
        format!(
            "{}{}: {:.1} steps a trial, {} tokens in and {} out.",
            setting.model,
            if setting.mocked { ", with mock outputs" } else { "" },
            tally.mean_steps(),
            tally.tokens.input,
            tally.tokens.output
        ),
    ]);
    if tally.failed_calls > 0 {
        let calls = counted(tally.failed_calls, "call");
        lines.push(format!(
            "The tool itself failed in {calls}. That fails a trial only where the suite checks `result`."
        ));
    }
    if let Some(baseline) = &report.baseline {
        lines.push(line(&baseline.words(), LONGEST_REASON));
        let missing = Some(baseline.missing.join("; ")).filter(|names| !names.is_empty());
        lines.extend(missing.map(|names| format!("Only in the baseline: {}", line(&names, LONGEST_REASON))));
    }
    lines.push(report.verdict());
    lines.join("\n")
}
