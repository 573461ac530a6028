//! A report as JUnit XML.

use std::time::Duration;

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};
use toolpage_core::text::visible;

use super::{CaseReport, Report, Status};
use crate::snapshot::Comparison;

impl Report {
    /// A test suite for each file, the snapshot included.
    pub fn junit(&self) -> Result<String, SerializeError> {
        let mut report = quick_junit::Report::new(xml(&self.page));
        for suite in &self.suites {
            report.add_test_suite(test_suite(&suite.file, suite.cases.iter().map(case)));
        }
        if let Some(comparison) = &self.snapshot {
            report.add_test_suite(test_suite(&comparison.file, [snapshot(comparison)]));
        }
        report.to_string()
    }
}

/// XML has no way to write control characters or these two, even escaped.
fn xml(text: &str) -> String {
    visible(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn test_suite(file: &str, cases: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(xml(file));
    for mut case in cases {
        case.set_classname(xml(file));
        suite.add_test_case(case);
    }
    suite.set_time(suite.test_cases.iter().filter_map(|case| case.time).sum());
    suite
}

fn test_case(name: &str, status: Status, message: &str, details: &[String]) -> TestCase {
    let mut outcome = match status {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Skipped => TestCaseStatus::skipped(),
    };
    let details: Vec<_> = details.iter().map(|line| xml(line)).collect();
    outcome.set_message(xml(message)).set_description(details.join("\n"));
    TestCase::new(xml(name), outcome)
}

fn case(report: &CaseReport) -> TestCase {
    let reason = report.reason.as_deref().unwrap_or_default();
    let mut case = test_case(&report.name, report.status, reason, &report.details());
    case.set_time(Duration::from_secs_f64(report.seconds));
    case
}

fn snapshot(comparison: &Comparison) -> TestCase {
    let status = if comparison.has_failed() { Status::Failed } else { Status::Passed };
    test_case("The tools match their snapshot", status, &comparison.summary(), &comparison.details())
}
