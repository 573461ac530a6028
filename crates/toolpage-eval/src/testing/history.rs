//! The calls in a case's messages. The conversation says that they were made, so on a fresh page they are.

use serde_json::Value;
use toolpage_core::text::clip;
use toolpage_core::{Outcome, Schema};

use super::{Status, StepReport, Tester};
use crate::normalise::{self, reported_failure};
use crate::stage::{Submit, Visit};
use crate::suite::{Case, Message};

impl Tester {
    /// A conversation may be made up, or be about a call that failed, so such a call is only noted. One that is
    /// denied or never ends leaves the page in a state that the case is not about, and fails it.
    pub(super) async fn replay(&self, case: &Case, visit: &mut Visit) -> Vec<StepReport> {
        let mut steps = Vec::new();
        for message in &case.messages {
            let Message::Call { name, arguments } = message else { continue };
            let step = match visit.tool(name, self.patience).await {
                Some(tool) => {
                    let input = retyped(arguments, &tool.input_schema);
                    let reply = visit.call(&tool.name, input.clone(), Submit::IfApproved).await;
                    let result = normalise::result(&reply);
                    let failure = reported_failure(&result);
                    let step = StepReport::of_reply(name, input, &reply, result);
                    match (reply.outcome, failure) {
                        (Outcome::Denied | Outcome::Unknown, error) => {
                            StepReport { status: Status::Failed, error, ..step }
                        }
                        (_, Some(error)) => passed_over(step, &error),
                        (_, None) => step,
                    }
                }
                None => passed_over(StepReport::named(name), "the page has no such tool"),
            };
            let has_failed = step.status == Status::Failed;
            steps.push(StepReport { replayed: true, ..step });
            if has_failed {
                break;
            }
        }
        steps
    }
}

fn passed_over(mut step: StepReport, reason: &str) -> StepReport {
    step.notes.push(format!("The case went on although this earlier call failed: {}", clip(reason, 300)));
    StepReport { status: Status::Skipped, ..step }
}

/// A model's `"1"` for a number is in recorded conversations, since a browser does not check input.
fn retyped(arguments: &Value, schema: &Schema) -> Value {
    let as_typed = |(key, value): (&String, &Value)| match value {
        Value::String(text) => format!("{key}={text}").parse().ok(),
        other => format!("{key}:={other}").parse().ok(),
    };
    let retyped = schema.objections(arguments).and_then(|_| {
        let typed: Vec<_> = arguments.as_object()?.iter().map(as_typed).collect::<Option<_>>()?;
        schema.input_from(&typed).ok()
    });
    retyped.unwrap_or_else(|| arguments.clone())
}
