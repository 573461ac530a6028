//! One HTTP request, on its way to `rmcp`.

use futures_util::future::join_all;
use futures_util::stream::select_all;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, BodyStream, Full, LengthLimitError, Limited, StreamBody};
use hyper::body::{Bytes, Incoming};
use hyper::header::{HeaderValue, ORIGIN, WWW_AUTHENTICATE};
use hyper::{Method, Request, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ProtocolVersion};
use rmcp::transport::streamable_http_server::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use serde_json::value::RawValue;
use toolpage_host::serving::Token;

use crate::batch;
use crate::server::{LONGEST_MESSAGE, Server};
use crate::unreadable::Unreadable;

pub(super) const PATH: &str = "/mcp";

type Response = hyper::Response<BoxBody<Bytes, !>>;

pub(super) struct Endpoint {
    pub service: StreamableHttpService<Server, LocalSessionManager>,
    pub token: Token,
    /// The server has no pages, so nothing of an origin other than these, its own, has any business here.
    pub origins: Vec<String>,
}

fn refuse(status: StatusCode, words: &'static str) -> Response {
    let mut response = Response::new(Full::from(words).boxed());
    *response.status_mut() = status;
    response
}

impl Endpoint {
    pub async fn answer(&self, request: Request<Incoming>) -> Response {
        let headers = request.headers();
        let is_own = |origin: &HeaderValue| {
            self.origins.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
        };
        if !headers.get_all(ORIGIN).iter().all(is_own) {
            return refuse(StatusCode::FORBIDDEN, "A page of another origin may not use this server.\n");
        }
        if !self.token.is_borne_by(headers) {
            let mut response = refuse(
                StatusCode::UNAUTHORIZED,
                "Send the server's token as `Authorization: Bearer TOKEN`.\n",
            );
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return response;
        }
        if request.uri().path().trim_end_matches('/') != PATH {
            return refuse(StatusCode::NOT_FOUND, "MCP is served at /mcp.\n");
        }
        if request.method() == Method::POST {
            self.answer_post(request).await
        } else {
            self.service.handle(request).await
        }
    }

    /// Hands each message of a batch over as a request of its own, and merges the streams of their responses.
    async fn answer_post(&self, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        let body = match Limited::new(body, LONGEST_MESSAGE).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => {
                return refuse(StatusCode::PAYLOAD_TOO_LARGE, "The request did not run: it is too large.\n");
            }
            Err(_) => return refuse(StatusCode::BAD_REQUEST, "The request's body could not be read.\n"),
        };
        let handle = |message: Bytes| {
            let mut head = head.clone();
            str::from_utf8(&message)
                .ok()
                .and_then(Unreadable::inexact)
                .map(|mark| head.extensions.insert(mark));
            self.service.handle(Request::from_parts(head, Full::new(message)))
        };
        // The header came in the revision that dropped batches.
        let revision = head.headers.get("mcp-protocol-version");
        let has_batches = revision.is_none_or(|named| named == ProtocolVersion::V_2025_03_26.as_str())
            && head.headers.contains_key("mcp-session-id");
        // A refusal has to mean that nothing ran, so one malformed message leaves the whole to be refused.
        let is_sound =
            |member: &&RawValue| serde_json::from_str::<ClientJsonRpcMessage>(member.get()).is_ok();
        let Some(members) = batch::members(&body)
            .and_then(Result::ok)
            .filter(|members| has_batches && members.iter().all(is_sound))
        else {
            return handle(body.clone()).await;
        };
        let responses =
            join_all(members.iter().map(|member| handle(body.slice_ref(member.get().as_bytes())))).await;
        let (streams, mut others): (Vec<_>, Vec<_>) =
            responses.into_iter().partition(|response| response.status() == StatusCode::OK);
        let (heads, bodies): (Vec<_>, Vec<_>) = streams.into_iter().map(Response::into_parts).unzip();
        match heads.into_iter().next() {
            Some(head) => Response::from_parts(
                head,
                BodyExt::boxed(StreamBody::new(select_all(bodies.into_iter().map(BodyStream::new)))),
            ),
            None => others.swap_remove(0),
        }
    }
}
