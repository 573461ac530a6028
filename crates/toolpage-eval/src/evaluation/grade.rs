//! Whether a trial passed, failed, or could not be judged.

use serde_json::json;
use toolpage_core::Outcome;
use toolpage_core::text::{clip, quote};

use super::{Check, Grade};
use crate::agent::Ending;
use crate::matching::{ActualCall, Verdict, judge};
use crate::model::Flaw;
use crate::suite::Case;

const LONGEST_NAME: usize = 128;
const LONGEST_ERROR: usize = 400;

fn named(tool: &str) -> String {
    quote(&clip(tool, LONGEST_NAME))
}

/// The problems with one call, and whether they are no fault of the model's.
fn problems(verdict: &Verdict<'_>, outcome: Option<Outcome>) -> (Vec<String>, bool) {
    let (expected, actual) = match (verdict.expected, verdict.actual) {
        (Some(expected), Some(actual)) => (expected, actual),
        (Some(expected), None) => return (vec![format!("{} was not called", named(&expected.name))], false),
        (None, Some(actual)) => return (vec![format!("{} was not expected", named(&actual.name))], false),
        (None, None) => return (Vec::new(), false),
    };
    let is_right_call = expected.name == actual.name
        && expected.arguments.as_ref().is_none_or(|arguments| arguments.matches(&actual.arguments));
    // A suite may well expect the refusal.
    let is_foreseen = verdict.passed && expected.result.is_some();
    match outcome {
        Some(outcome @ (Outcome::Invalid | Outcome::Denied | Outcome::Unknown))
            if is_right_call && !is_foreseen =>
        {
            let error = clip(
                actual.result["error"].as_str().unwrap_or_default().trim_end_matches('.'),
                LONGEST_ERROR,
            );
            (
                vec![format!("{} ended {}: {error}", named(&actual.name), outcome.name())],
                outcome != Outcome::Invalid,
            )
        }
        _ if verdict.passed => (Vec::new(), false),
        _ => {
            let mismatches = expected.mismatches(actual).into_iter().map(|mismatch| mismatch.to_string());
            let mismatches = Some(mismatches.collect::<Vec<_>>()).filter(|found| !found.is_empty());
            (mismatches.unwrap_or_else(|| vec![format!("{} is out of place", named(&actual.name))]), false)
        }
    }
}

/// `outcomes` has one for each of `calls`.
pub(super) fn grade(
    case: &Case,
    calls: &[ActualCall],
    outcomes: &[Outcome],
    ending: Result<Ending, String>,
) -> (Grade, Option<String>, Vec<Check>) {
    let check = |verdict: Verdict<'_>| {
        let call = verdict.actual.and_then(|actual| calls.element_offset(actual));
        let (problems, is_obstacle) = problems(&verdict, call.map(|call| outcomes[call]));
        (Check { expected: verdict.expected.map(|call| json!(call)), call, problems }, is_obstacle)
    };
    let verdicts = judge(case.expected.as_deref(), calls).into_iter();
    let checks: Vec<_> =
        verdicts.filter(|it| it.expected.is_some() || it.actual.is_some()).map(check).collect();
    // What went wrong first decides, since all that follows may be its consequence.
    let faulty = checks.iter().filter(|(check, _)| !check.problems.is_empty());
    let first = faulty.min_by_key(|(check, _)| check.call.unwrap_or(usize::MAX));
    let (grade, reason) = match (ending, first.map(|(check, is_obstacle)| (&check.problems[0], *is_obstacle)))
    {
        (Err(error), _) => (Grade::Error, Some(error)),
        (Ok(Ending::Flawed(Flaw::CutOff)), _) => {
            (Grade::Error, Some("the model's answer was cut off at its token limit".to_owned()))
        }
        (_, Some((problem, true))) => (Grade::Error, Some(problem.clone())),
        (Ok(Ending::Flawed(Flaw::Garbled)), _) => {
            (Grade::Fail, Some("the model made a call that its provider could not read".to_owned()))
        }
        (Ok(Ending::Flawed(Flaw::Refused)), Some((problem, _))) => {
            (Grade::Fail, Some(format!("{problem} (the model refused)")))
        }
        (Ok(Ending::OutOfSteps), Some((problem, _))) => {
            (Grade::Fail, Some(format!("{problem} (stopped at --max-steps)")))
        }
        (_, Some((problem, _))) => (Grade::Fail, Some(problem.clone())),
        (_, None) => (Grade::Pass, None),
    };
    (grade, reason, checks.into_iter().map(|(check, _)| check).collect())
}
