//! Asking the person through their MCP client. The model sees neither the question nor the answer.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitResult, ElicitationAction, InputRequest,
    InputRequiredResult, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestHandle, RoleServer};
use serde_json::{Value, json};
use toolpage_core::names::digest;
use toolpage_core::{Answer, Question, QuestionKind, limits};
use toolpage_host::{Call, lock, random_name};

use crate::dispatch::Awaited;
use crate::revision::is_modern;
use crate::server::Context;

/// No person reads a question and declines it this quickly.
const TOO_QUICK: Duration = Duration::from_secs(1);
const KEY: &str = "approval";

/// How a client can put a question to its user.
pub(crate) enum Route {
    None,
    /// We send it a request.
    Request,
    /// We answer `input_required`, and it calls again.
    Retry {
        fingerprint: String,
    },
}

impl Route {
    pub fn of(context: &Context, request: &CallToolRequestParams) -> Self {
        let declared = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        // An empty declaration means forms.
        match declared.filter(|modes| modes.form.is_some() || modes.url.is_none()) {
            None => Self::None,
            Some(_) if is_modern(context) => Self::Retry { fingerprint: fingerprint(request) },
            Some(_) => Self::Request,
        }
    }
}

#[derive(Default)]
pub(crate) struct Approvals {
    tickets: Mutex<VecDeque<Ticket>>,
    /// The last question that was declined before anyone could have read it.
    declined_unseen: Mutex<Option<String>>,
}

/// What a `requestState` stands for. The state itself is a random name, so a client can make nothing of it.
#[derive(Clone)]
struct Ticket {
    name: String,
    call: Call,
    question: Question,
    fingerprint: String,
    is_promised: bool,
    issued: Instant,
}

/// Identifies a request by its tool and arguments, in whatever order their keys come.
fn fingerprint(request: &CallToolRequestParams) -> String {
    let mut whole = json!([request.name, request.arguments.clone().unwrap_or_default()]);
    whole.sort_all_objects();
    digest(&whole.to_string(), 32)
}

fn elicitation(question: &Question) -> ElicitRequest {
    // Some clients accept a form without fields by themselves, so there is always one.
    let properties = match &question.asks {
        QuestionKind::Prompt { default, .. } => {
            json!({"text": {"type": "string", "title": "Answer", "default": default}})
        }
        _ => json!({"approve": {"type": "boolean", "title": "Approve", "default": true}}),
    };
    let params = json!({"mode": "form", "message": question.describe(), "requestedSchema": {"type": "object", "properties": properties}});
    ElicitRequest::new(serde_json::from_value(params).expect("the form is well-formed"))
}

/// A question that a client shows. Dropping it takes it back, so that none outlives its request or its call.
struct Shown(Option<RequestHandle<RoleServer>>);

impl Drop for Shown {
    fn drop(&mut self) {
        if let (Some(sent), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(sent.cancel(Some("no longer open".to_owned())));
        }
    }
}

impl Approvals {
    /// Passes the client's response on. One that decides nothing leaves the call to `toolpage approve`.
    fn apply(&self, call: &Call, question: &Question, response: &ElicitResult, asked: Instant) {
        let field = |name: &str| response.content.as_ref().and_then(|content| content.get(name));
        let answer = match response.action {
            ElicitationAction::Accept if field("approve").is_some_and(|approve| approve != true) => {
                Answer::deny()
            }
            ElicitationAction::Accept => Answer::Approve {
                by: "elicitation".to_owned(),
                text: field("text").and_then(Value::as_str).map(str::to_owned),
            },
            ElicitationAction::Decline => {
                let seen = (asked.elapsed() < TOO_QUICK).then(|| question.describe());
                if seen.is_some()
                    && std::mem::replace(&mut *lock(&self.declined_unseen), seen.clone()) == seen
                {
                    return;
                }
                let reason = "the MCP client declined it (if the person saw no prompt, repeat the call: it then waits for them to run `toolpage approve` in a terminal)";
                Answer::Deny { reason: reason.to_owned() }
            }
            _ => return,
        };
        call.answer(question.number, answer);
    }

    /// Asks a client of the `initialize` revisions, until it responds or the question is settled in another way.
    pub async fn elicit(&self, context: &Context, call: &Call, question: &Question) {
        let (request, asked) = (ServerRequest::ElicitRequest(elicitation(question)), Instant::now());
        let mut shown = Shown(
            context.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok(),
        );
        let Some(sent) = &mut shown.0 else { return };
        let response = tokio::select! {
            response = &mut sent.rx => response,
            () = call.moved_on(question.number) => return,
        };
        shown.0 = None;
        if let Ok(Ok(ClientResult::ElicitResult(response))) = response {
            self.apply(call, question, &response, asked);
        }
    }

    /// Asks a client of 2026-07-28, which comes back through [`Approvals::redeem`].
    pub fn require_input(
        &self,
        call: &Call,
        question: Question,
        fingerprint: String,
        is_promised: bool,
    ) -> InputRequiredResult {
        let requests = [(KEY.to_owned(), InputRequest::Elicitation(elicitation(&question)))].into();
        let (mut tickets, name) = (lock(&self.tickets), random_name(26));
        tickets.retain(|ticket| ticket.issued.elapsed() < 2 * limits::APPROVAL_WAIT);
        if tickets.len() >= limits::CALLS_IN_FLIGHT {
            tickets.pop_front();
        }
        call.keep();
        tickets.push_back(Ticket {
            name: name.clone(),
            call: call.clone(),
            question,
            fingerprint,
            is_promised,
            issued: Instant::now(),
        });
        InputRequiredResult::new(Some(requests), Some(name))
    }

    /// The call that a retried request belongs to. One that brings no answer is asked again.
    /// A question takes one answer, so a replay gets the same call's result and runs nothing.
    pub fn redeem(&self, state: &str, request: &CallToolRequestParams) -> Option<Awaited> {
        let ticket = lock(&self.tickets).iter().find(|ticket| ticket.name == state).cloned()?;
        if ticket.fingerprint != fingerprint(request) {
            return None;
        }
        let response = request.input_responses.as_ref().and_then(|responses| responses.get(KEY));
        let Ticket { call, question, is_promised, issued, .. } = ticket;
        let asked = match response.and_then(|response| serde::Deserialize::deserialize(response).ok()) {
            Some(response) => {
                self.apply(&call, &question, &response, issued);
                question.number
            }
            None => question.number - 1,
        };
        Some(Awaited { call, asked, is_owner: true, is_promised })
    }
}
