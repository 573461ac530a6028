//! A run of `test`, for a person.

use toolpage_core::text::{clip, visible};
use toolpage_eval::testing::{Report, Status, Totals};

use crate::cli::output::Output;

const LONGEST_NAME: usize = 120;

pub fn report(report: &Report, output: &Output) -> String {
    let label = |status| match status {
        Status::Passed => output.styled("32", "pass"),
        Status::Failed => output.styled("1;31", "FAIL"),
        Status::Skipped => output.styled("33", "skip"),
    };
    let indented = |details: Vec<String>| details.into_iter().map(|line| format!("        {line}"));
    let mut sections = Vec::new();
    for suite in report.suites.iter().filter(|suite| !suite.cases.is_empty()) {
        let file = visible(&suite.file);
        let mut lines = vec![output.bold(&file)];
        for case in &suite.cases {
            let place =
                if case.status == Status::Failed { format!("  {file}:{}", case.line) } else { String::new() };
            let name = clip(&case.name, LONGEST_NAME);
            lines.push(format!("  {}  {}{}", label(case.status), visible(&name), output.styled("2", &place)));
            lines.extend(indented(case.details()));
        }
        sections.push(lines.join("\n"));
    }
    if let Some(snapshot) = &report.snapshot {
        let status = if snapshot.has_failed() { Status::Failed } else { Status::Passed };
        let mut lines = vec![
            output.bold(&visible(&snapshot.file)),
            format!("  {}  {}", label(status), snapshot.summary()),
        ];
        lines.extend(indented(snapshot.details()));
        sections.push(lines.join("\n"));
    }
    let Totals { passed, failed, skipped } = report.totals;
    let ending = [
        (!report.suites.is_empty()).then(|| format!("{passed} passed, {failed} failed, {skipped} skipped")),
        (!report.suites.is_empty() && report.snapshot.as_ref().is_some_and(|each| each.has_failed()))
            .then(|| "the snapshot differs".to_owned()),
        report.interrupted.then(|| "interrupted".to_owned()),
    ];
    sections.push(output.bold(&ending.into_iter().flatten().collect::<Vec<_>>().join("; ")));
    sections.join("\n\n").trim_end().to_owned()
}
