//! Answers requests for files, wherever they are kept: only reads, and only under a loopback name.

use std::path::Path;
use std::sync::Arc;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE};
use hyper::{Method, Request, Response, StatusCode};
use tokio::net::TcpListener;

use super::{own_host, serve};

/// What a server has to offer.
pub(crate) trait Files: Send + Sync + 'static {
    fn read(&self, uri: &hyper::Uri) -> impl Future<Output = Option<Response<Full<Bytes>>>> + Send;
}

pub(crate) async fn serve_files(listener: TcpListener, port: u16, files: Arc<impl Files>) {
    serve(listener, move |request| answer(request, files.clone(), port)).await;
}

async fn answer(
    request: Request<Incoming>,
    files: Arc<impl Files>,
    port: u16,
) -> Result<Response<BoxBody<Bytes, !>>, !> {
    let response = if own_host(request.headers(), port).is_none() {
        Err(StatusCode::FORBIDDEN)
    } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
        Err(StatusCode::METHOD_NOT_ALLOWED)
    } else {
        files.read(request.uri()).await.ok_or(StatusCode::NOT_FOUND)
    };
    let response = response.unwrap_or_else(|status| {
        let mut refusal = Response::new(status.to_string().into());
        *refusal.status_mut() = status;
        refusal
    });
    Ok(response.map(BodyExt::boxed))
}

pub(crate) fn file_response(path: &Path, body: Vec<u8>) -> Option<Response<Full<Bytes>>> {
    let mut media_type = mime_guess::from_path(path).first_or_octet_stream().to_string();
    // A file in another encoding is left to its own declaration.
    if media_type.starts_with("text/") && std::str::from_utf8(&body).is_ok() {
        media_type += "; charset=utf-8";
    }
    Response::builder()
        .header(CONTENT_TYPE, media_type)
        .header(CACHE_CONTROL, "no-cache")
        .body(body.into())
        .ok()
}
