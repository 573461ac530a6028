//! Who is answered, and with which headers.

use std::sync::Arc;

use futures_util::StreamExt;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, Limited, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue, ORIGIN};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::json;
use toolpage_core::limits;
use toolpage_host::serving::own_host;

use crate::api::{self, Answered, Refusal};
use crate::{Shared, updates};

type Body = BoxBody<Bytes, !>;

const JSON: &str = "application/json";
const ASSETS: [(&str, &str, &str); 3] = [
    ("/", "text/html; charset=utf-8", include_str!("../assets/index.html")),
    ("/inspector.js", "text/javascript; charset=utf-8", include_str!("../assets/inspector.js")),
    ("/inspector.css", "text/css; charset=utf-8", include_str!("../assets/inspector.css")),
];
const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    // With `no-referrer`, a browser may send our own requests with `Origin: null`.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

fn typed(media_type: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

fn whole(media_type: &'static str, bytes: impl Into<Bytes>) -> Response<Body> {
    typed(media_type, BodyExt::boxed(Full::new(bytes.into())))
}

fn with_status(status: StatusCode, mut response: Response<Body>) -> Response<Body> {
    *response.status_mut() = status;
    response
}

pub(crate) async fn answer(request: Request<Incoming>, shared: Arc<Shared>) -> Result<Response<Body>, !> {
    let mut response = admit(request, shared).await.unwrap_or_else(|refusal| {
        with_status(refusal.status(), whole(JSON, json!({"error": refusal.to_string()}).to_string()))
    });
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

async fn admit(request: Request<Incoming>, shared: Arc<Shared>) -> Result<Response<Body>, Refusal> {
    let (head, body) = request.into_parts();
    let host = own_host(&head.headers, shared.port).ok_or(Refusal::Foreign)?;
    if head.headers.get(ORIGIN).is_some_and(|origin| *origin != format!("http://{host}")) {
        return Err(Refusal::Foreign);
    }
    let Some(route) = head.uri.path().strip_prefix("/api/") else {
        let asset = ASSETS.iter().find(|(path, ..)| *path == head.uri.path() && head.method == Method::GET);
        return asset.map(|(_, media_type, text)| whole(media_type, *text)).ok_or(Refusal::NoSuchRoute);
    };
    if !shared.token.is_borne_by(&head.headers) {
        return Err(Refusal::NoToken);
    }
    if head.method != Method::POST {
        return Err(Refusal::NoSuchRoute);
    }
    let body = Limited::new(body, limits::INSPECTOR_REQUEST_BYTES).collect().await;
    Ok(match api::answer(&shared, route, &body.map_err(|_| Refusal::TooLarge)?.to_bytes()).await? {
        Answered::Json(value) => whole(JSON, value.to_string()),
        Answered::Updates => {
            let frames = updates::stream(shared).map(|line| Ok(Frame::data(Bytes::from(line))));
            typed("application/x-ndjson", BodyExt::boxed(StreamBody::new(frames)))
        }
        Answered::Picture(None) => with_status(StatusCode::NO_CONTENT, Response::default()),
        Answered::Picture(Some((picture, version))) => {
            let mut response = whole("image/jpeg", picture);
            response.headers_mut().insert("x-picture", version.parse().expect("it is hexadecimal"));
            response
        }
    })
}
