//! One expected call: its input, and the verdict on what came of it.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use toolpage_core::schema::NoSample;
use toolpage_core::text::{clip, quote};
use toolpage_core::{Outcome, Reply, Schema};
use toolpage_host::{CallOptions, Timing};

use super::{Status, StepReport, Tester};
use crate::matching::{Matcher, Mismatch};
use crate::normalise::{self, reported_failure};
use crate::stage::Visit;
use crate::suite::ExpectedCall;

const LONGEST_ERROR: usize = 1000;

impl Tester {
    pub(super) async fn step(&self, call: &ExpectedCall, visit: &mut Visit) -> StepReport {
        let failed =
            |error| StepReport { status: Status::Failed, error: Some(error), ..StepReport::not_run(call) };
        let Some(tool) = visit.tool(&call.name, self.patience).await else {
            let reply = self.why_missing(&call.name, visit).await;
            return StepReport { notes: reply.notes, ..failed(reply.error.unwrap_or_default()) };
        };
        let input = match input(call, &tool.input_schema) {
            Ok(input) => input,
            Err(reason) => {
                return failed(format!("no input fits both the suite and the tool's schema: {reason}"));
            }
        };
        let may_be_bad_input = tool.form.is_some() || tool.input_schema.objections(&input).is_some();
        let reply = visit.call(&tool.name, input.clone(), call.submit()).await;
        let result = normalise::result(&reply);
        let (error, mismatches) = verdict(call.result.as_ref(), &reply, &result, may_be_bad_input);
        let status = if error.is_none() && mismatches.is_empty() { Status::Passed } else { Status::Failed };
        let mut step = StepReport {
            status,
            error,
            mismatches,
            ..StepReport::of_reply(&call.name, input, &reply, result)
        };
        step.notes.retain(|note| step.error.as_ref() != Some(note));
        if reply.outcome == Outcome::Pending && (call.result.is_none() || status == Status::Failed) {
            step.notes
                .push("The form was filled, and left for a person to submit. --yes submits it.".to_owned());
        }
        StepReport { expected: Some(call.clone()), ..step }
    }

    /// The host knows what the page has instead, and why its list may be short.
    async fn why_missing(&self, name: &str, visit: &Visit) -> Reply {
        let timing = Timing { wait: Duration::ZERO, ..self.stage.timing };
        // No tool takes an input that is not an object, so one that has just appeared is not run.
        visit.page().call(name, Value::Null, CallOptions { timing, ..CallOptions::default() }).await
    }
}

fn input(call: &ExpectedCall, schema: &Schema) -> Result<Value, NoSample> {
    let Some(arguments) = &call.arguments else { return schema.sampler(SystemTime::now()).minimal() };
    let objection = |input: &Value| arguments.mismatches("arguments", input).first().map(Mismatch::to_string);
    let fitting =
        |schema: &Schema| schema.sampler(SystemTime::now()).satisfying(&arguments.schema(), objection);
    let is_literal = arguments.is_literal();
    let expects_error = call.result.as_ref().is_some_and(names_an_error);
    // A case about a refusal may break the schema on purpose, so nothing is added to what it gives.
    if is_literal && (expects_error || schema.objections(arguments.source()).is_none()) {
        return Ok(arguments.source().clone());
    }
    fitting(schema).or_else(|reason| match expects_error {
        true => fitting(&Schema::any_object()),
        // The host's objection to it is the clearest.
        false if is_literal => Ok(arguments.source().clone()),
        false => Err(reason),
    })
}

fn names_an_error(result: &Matcher) -> bool {
    let source = result.source().get("$eq").unwrap_or(result.source());
    !source["error"].is_null() || source["success"] == false || source["isError"] == true
}

/// What went wrong with the call, and how its result differs. An error passes only where the suite asks for it.
fn verdict(
    expected: Option<&Matcher>,
    reply: &Reply,
    result: &Value,
    may_be_bad_input: bool,
) -> (Option<String>, Vec<Mismatch>) {
    let words = clip(reply.error.as_deref().unwrap_or_default(), LONGEST_ERROR);
    match reply.outcome {
        Outcome::Done | Outcome::Failed | Outcome::Pending => {}
        Outcome::Invalid if may_be_bad_input && expected.is_some_and(names_an_error) => {}
        outcome => return (Some(format!("{}: {words}", outcome.name())), Vec::new()),
    }
    // The host cannot tell `null` from nothing, so a suite may call it either.
    let is_null = reply.outcome == Outcome::Done && !reply.has_value();
    let mismatches = expected
        .filter(|expected| !(is_null && expected.matches(&json!(null))))
        .map_or_else(Vec::new, |expected| expected.mismatches("result", result));
    let is_asked_for = expected.is_some_and(|expected| {
        names_an_error(expected) || result.as_str().is_some_and(|text| expected.singles_out(text))
    });
    let error = match reported_failure(result) {
        Some(_) if is_asked_for => None,
        Some(words) => Some(format!("the tool reported a failure: {}", quote(&clip(&words, LONGEST_ERROR)))),
        None => reply.notes.iter().find(|note| note.starts_with(Reply::MISFIT)).cloned(),
    };
    (error, mismatches)
}
