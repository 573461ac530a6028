//! One trial on the page: what was expected beside what came, and then all that happened.

use maud::{Html, html};
use serde_json::Value;
use toolpage_core::text::{counted, printable};
use toolpage_core::{Json, Outcome};

use super::{grouped, mark};
use crate::evaluation::{CallRecord, Check, Grade, Step, Trial};

/// JSON up to this long stays on one line.
const SHORT: usize = 56;

fn value(label: &str, value: &Value) -> Html {
    let json = Json::from(value);
    let text = if json.size() <= SHORT || value.is_string() { json.plain() } else { json.pretty() };
    html! { div.value { span { (label) } pre { (printable(&text)) } } }
}

fn name(name: &Value) -> Html {
    html! { code.tool { (printable(name.as_str().unwrap_or_default())) } }
}

pub(super) fn conversation(messages: &[Value]) -> Html {
    html! {
        ol.turns {
            @for message in messages {
                li {
                    @match message["type"].as_str() {
                        Some("functioncall") => {
                            span.label { "Model" } div { (name(&message["name"])) (value("input", &message["arguments"])) }
                        }
                        Some("functionresponse") => {
                            span.label { "Tool" } div { (value("result", &message["response"]["result"])) }
                        }
                        _ => {
                            span.label { @if message["role"] == "user" { "User" } @else { "Model" } }
                            p.words { (printable(message["content"].as_str().unwrap_or_default())) }
                        }
                    }
                }
            }
        }
    }
}

fn call(call: &CallRecord, shows_result: bool) -> Html {
    html! {
        div.call {
            code.tool { (printable(&call.tool)) }
            @if call.outcome != Outcome::Done { " " span.tag.error { (call.outcome.name()) } }
            (value("input", &call.arguments))
            @if shows_result {
                @match call.result.get("error").filter(|_| call.outcome != Outcome::Done) {
                    Some(error) => (value("error", error)),
                    None => (value("result", &call.result)),
                }
            }
        }
    }
}

fn check(check: &Check, calls: &[&CallRecord], otherwise: Grade) -> Html {
    let has_result = check.expected.as_ref().is_some_and(|expected| expected.get("result").is_some());
    html! {
        div.check {
            (mark(Some(if check.problems.is_empty() { Grade::Pass } else { otherwise })))
            div data-side="Expected" {
                @if let Some(expected) = &check.expected {
                    (name(&expected["functionName"]))
                    @if expected["optional"] == true { " " span.tag { "optional" } }
                    @if let Some(arguments) = expected.get("arguments") { (value("input", arguments)) }
                    @if has_result { (value("result", &expected["result"])) }
                } @else { span.quiet { "No further call" } }
            }
            div data-side="Actual" {
                @if let Some(index) = check.call { (call(calls[index], has_result)) } @else { span.quiet { "No call" } }
            }
            @for problem in &check.problems { p.problem.(otherwise.name()) { (printable(problem)) } }
        }
    }
}

fn step(number: usize, step: &Step) -> Html {
    html! {
        li {
            span.label { "Step " (number) }
            div {
                @if number > 1 && step.added.len() + step.removed.len() > 0 {
                    p.changes {
                        @for tool in &step.added { span.tag { "+ " (printable(tool)) } " " }
                        @for tool in &step.removed { span.tag { "− " (printable(tool)) } " " }
                    }
                }
                @if !step.text.is_empty() { p.words { (printable(&step.text)) } }
                @else if step.calls.is_empty() { p.quiet { "No words and no call" } }
                @for each in &step.calls { (call(each, true)) }
            }
        }
    }
}

pub(super) fn trial(trial: &Trial, is_open: bool) -> Html {
    let calls: Vec<_> = trial.calls().collect();
    let tokens = trial.steps.iter().map(|step| step.tokens.input.saturating_add(step.tokens.output));
    html! {
        details.trial open[is_open] {
            summary {
                (mark(Some(trial.grade)))
                strong { "Run " (trial.run) }
                span.reason { (printable(trial.reason.as_deref().unwrap_or_default())) }
                span.quiet {
                    (counted(trial.steps.len(), "step")) " · " (grouped(tokens.fold(0, u64::saturating_add))) " tokens · "
                    (format!("{:.1} s", trial.millis as f64 / 1000.0))
                }
            }
            @if trial.checks.is_empty() {
                p.none.quiet { "No call was required, and none was made." }
            } @else {
                div.check.heads { span {} span.label { "Expected" } span.label { "Actual" } }
                @for each in &trial.checks { (check(each, &calls, trial.grade)) }
            }
            @if let Some(first) = trial.steps.first() {
                h3.label title=(printable(&first.added.join(", "))) {
                    "Trajectory, starting with " (counted(first.added.len(), "tool"))
                }
                ol.turns { @for (index, each) in trial.steps.iter().enumerate() { (step(index + 1, each)) } }
            }
        }
    }
}
