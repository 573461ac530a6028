//! A `tools/call`, turned into something that the client's host does.

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use serde_json::Value;
use toolpage_core::Outcome;
use toolpage_core::text::{clip, quote};
use toolpage_host::{Approval, Call, CallOptions, Page};

use crate::approval::Route;
use crate::client::{Client, Failure};
use crate::fixed::{self, Request};
use crate::listing::Selection;
use crate::mirror::Mirrored;
use crate::server::Context;
use crate::unreadable::Unreadable;

/// A call that a request waits for.
pub(crate) struct Awaited {
    pub call: Call,
    /// The questions up to this one have been put to the client already.
    pub asked: u32,
    /// The request made the call, and so cancels it too.
    pub is_owner: bool,
    pub is_promised: bool,
}

pub(crate) async fn dispatch(
    client: &Client,
    mut request: CallToolRequestParams,
    context: &Context,
) -> Result<CallToolResponse, ErrorData> {
    let refuse = |outcome, error: String| Ok(client.refuse(outcome, error).into());
    let answer = |answer| Ok(client.answer(answer).into());
    if let Some(Unreadable(reason)) = Unreadable::of(context) {
        return refuse(Outcome::Invalid, reason.clone());
    }
    client.mirror.ready().await;
    let route = Route::of(context, &request);
    if let Some(state) = &request.request_state {
        let Some(awaited) = client.approvals.redeem(state, &request) else {
            let void =
                "the approval is void: it has expired, or was for other arguments. Call again to ask afresh.";
            return refuse(Outcome::Denied, void.to_owned());
        };
        return Ok(attend(client, awaited, route, context).await);
    }
    let start = |page: Page, tool: &str, input: Value, is_promised| {
        let options = CallOptions { timing: client.options.timing, approval: Approval::Ask };
        Awaited { call: page.start(tool, input.into(), options), asked: 0, is_owner: true, is_promised }
    };
    let awaited = match Request::parse(&request.name, &mut request.arguments) {
        Some(Ok(Request::Open { url })) => return answer(client.open(&url).await),
        Some(Ok(Request::Tools { page, r#match, offset })) => {
            let selection = Selection { matching: r#match, offset: offset.unwrap_or(0) };
            return answer(client.tools(page.as_deref(), &selection).await);
        }
        Some(Ok(Request::Discover { url })) => return answer(client.discover(&url).await),
        Some(Ok(Request::Close { page })) => return answer(client.close(page.as_deref())),
        Some(Ok(Request::Call { tool, input, page })) => {
            match (client.host.page(page.as_deref()), fixed::input_of(input)) {
                (Ok(page), Ok(input)) => start(page, &tool, input, false),
                (Err(error), _) => return refuse(Outcome::Invalid, error.to_string()),
                (_, Err(error)) => return refuse(Outcome::Invalid, error.to_string()),
            }
        }
        Some(Ok(Request::Result { call, offset })) => match (client.host.call(&call), offset) {
            (Err(error), _) => return answer(Err(error.into())),
            (Ok(call), Some(offset @ 1..)) => return Ok(client.report(&call, false, offset).into()),
            (Ok(call), _) => {
                let asked = call.question().map_or(0, |question| question.number);
                Awaited { call, asked, is_owner: false, is_promised: false }
            }
        },
        Some(Err(source)) if request.name == "call" => {
            let misfit = Failure::Arguments { tool: request.name, source };
            return refuse(Outcome::Invalid, format!("{misfit}. The tool's own go inside `input`."));
        }
        Some(Err(source)) => return answer(Err(Failure::Arguments { tool: request.name, source })),
        None => {
            let Some(Mirrored { page, tool, is_promised }) = client.mirror.find(&request.name) else {
                let words =
                    format!("There is no tool {}. Use `tools` and `call`.", quote(&clip(&request.name, 80)));
                return Err(ErrorData::invalid_params(words, None));
            };
            start(page, &tool, request.arguments.unwrap_or_default().into(), is_promised)
        }
    };
    Ok(attend(client, awaited, route, context).await)
}

/// Waits for a call, and puts its questions to the person where the client can.
async fn attend(client: &Client, awaited: Awaited, route: Route, context: &Context) -> CallToolResponse {
    let Awaited { call, mut asked, is_owner, is_promised } = awaited;
    let if_abandoned = is_owner.then(|| call.cancel_on_drop());
    if !is_owner {
        // Clients give up on a request after about a minute, so a long wait is made of short ones.
        let _ = tokio::time::timeout(client.options.timing.timeout, call.moved_on(asked)).await;
    }
    let input_required = loop {
        if is_owner && call.question().is_none() {
            call.moved_on(asked).await;
        }
        let Some(question) = call.question().filter(|question| question.number > asked) else { break None };
        asked = question.number;
        match route {
            Route::Request => client.approvals.elicit(context, &call, &question).await,
            Route::Retry { fingerprint } => {
                break Some(client.approvals.require_input(&call, question, fingerprint, is_promised));
            }
            Route::None => break None,
        }
    };
    if_abandoned.map(tokio_util::sync::DropGuard::disarm);
    input_required.map_or_else(|| client.report(&call, is_promised, 0).into(), Into::into)
}
