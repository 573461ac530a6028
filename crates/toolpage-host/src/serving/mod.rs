//! What Toolpage's own HTTP servers share: accepting connections, and telling whom to answer.

pub(crate) mod embedded;
mod files;
pub(crate) mod folder;

use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, HOST};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use toolpage_core::names::digest;

/// A secret that requests have to bear. Digests are compared, so the time that it takes says nothing of it.
#[derive(Clone)]
pub struct Token(Arc<str>);

impl Token {
    /// Keeps the digest of `secret`.
    pub fn new(secret: &str) -> Self {
        Self(digest(secret, 32).into())
    }

    /// Whether the headers have it as `Authorization: Bearer`.
    pub fn is_borne_by(&self, headers: &HeaderMap) -> bool {
        let borne = headers.get(AUTHORIZATION).and_then(|header| header.to_str().ok()?.split_once(' '));
        borne.is_some_and(|(scheme, secret)| {
            scheme.eq_ignore_ascii_case("bearer") && Self::new(secret.trim()).0 == self.0
        })
    }
}

/// The `Host` header, if it names loopback and `port`. Any other means that a site has pointed its own DNS here.
pub fn own_host(headers: &HeaderMap, port: u16) -> Option<&str> {
    let host = headers.get(HOST)?.to_str().ok()?;
    matches!(host.strip_suffix(&format!(":{port}"))?, "127.0.0.1" | "localhost").then_some(host)
}

/// Answers requests until it is dropped, which ends its connections too.
pub async fn serve<Answer>(
    listener: TcpListener,
    answer: impl Fn(Request<Incoming>) -> Answer + Clone + Send + 'static,
) -> !
where
    Answer: Future<Output = Result<Response<BoxBody<Bytes, !>>, !>> + Send + 'static,
{
    let mut connections = JoinSet::new();
    loop {
        while connections.try_join_next().is_some() {}
        let Ok((stream, _)) = listener.accept().await else {
            // Out of descriptors, most likely, which trying again at once would not help.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let (stream, service) = (TokioIo::new(stream), service_fn(answer.clone()));
        connections.spawn(http1::Builder::new().timer(TokioTimer::new()).serve_connection(stream, service));
    }
}
