//! `approve`: a person decides on the calls that wait in any of their hosts.

use serde_json::json;
use tokio_util::sync::CancellationToken;
use toolpage_core::text::counted;
use toolpage_core::{Answer, Question};
use toolpage_host::Home;

use crate::cli::failure::Failure;
use crate::cli::output::{Output, say};
use crate::cli::prompt::{Prompt, has_terminal};
use crate::cli::service::{Connection, Request};

pub async fn run(only: Option<&str>, home: &Home, output: &Output) -> Result<(), Failure> {
    // Without this, an agent with a shell could pipe in its own yes.
    if !has_terminal() {
        return Err(Failure::misuse(
            "approving is for a person, so it needs a terminal. Ask them to run `toolpage approve` in one.",
        ));
    }
    let never = CancellationToken::new();
    let mut prompt = Prompt::default();
    let mut decisions = Vec::new();
    for connection in Connection::all(home)? {
        loop {
            let waiting = connection.ask::<Vec<Question>>(Request::Waiting, &never).await;
            let waiting = waiting
                .inspect_err(|failure| say("note", &failure.message))
                .ok()
                .flatten()
                .unwrap_or_default();
            let Some(question) =
                waiting.into_iter().find(|question| only.is_none_or(|call| question.call == call))
            else {
                break;
            };
            let Some(answer) = prompt.ask(&question, "toolpage approve").await else {
                return Err(Failure::misuse("the input ended, so the call is still waiting."));
            };
            let is_approved = matches!(answer, Answer::Approve { .. });
            let request = Request::Answer { call: question.call.clone(), number: question.number, answer };
            let decision = match connection.ask(request, &never).await.ok().flatten() {
                Some(true) if is_approved => "approved",
                Some(true) => "denied",
                _ => "no longer waiting",
            };
            say(&question.tool, decision);
            decisions.push(json!({"call": question.call, "decision": decision}));
        }
    }
    let summary = || {
        if decisions.is_empty() {
            "No call is waiting.".to_owned()
        } else {
            format!("{} made.", counted(decisions.len(), "decision"))
        }
    };
    output.print(&json!({"decisions": decisions}), || Some(summary()));
    Ok(())
}
