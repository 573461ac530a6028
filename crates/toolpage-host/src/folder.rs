//! Serves a local folder on loopback: nothing outside it, and no dotfiles but `.well-known`.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, LOCATION};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use crate::Error;

/// A running server. Dropping it stops it.
pub(crate) struct Folder {
    address: SocketAddr,
    _task: AbortOnDropHandle<()>,
}

impl Folder {
    /// `root` has to be canonical.
    pub async fn serve(root: &Path) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(Error::file(root))?;
        let address = listener.local_addr().map_err(Error::file(root))?;
        let root: Arc<Path> = root.into();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((stream, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                let _ = stream.set_nodelay(true);
                let root = root.clone();
                let service = service_fn(move |request| answer(request, root.clone(), address.port()));
                connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        });
        Ok(Self { address, _task: AbortOnDropHandle::new(task) })
    }

    pub fn url(&self, file: &str, suffix: &str) -> Url {
        let file = percent_encoding::utf8_percent_encode(file, ESCAPED_IN_NAMES);
        Url::parse(&format!("http://{}/{file}{suffix}", self.address))
            .expect("any path and query make a valid URL")
    }
}

const ESCAPED_IN_NAMES: &percent_encoding::AsciiSet =
    &percent_encoding::CONTROLS.add(b'%').add(b'?').add(b'#').add(b'\\');

fn is_public(relative: &Path) -> bool {
    relative.components().all(|part| match part {
        Component::Normal(name) => name == ".well-known" || !name.as_encoded_bytes().starts_with(b"."),
        _ => false,
    })
}

/// The real place of `relative`, if that too is public, wherever links lead.
async fn locate(root: &Path, relative: &Path) -> Option<PathBuf> {
    let real =
        tokio::fs::canonicalize(root.join(Some(relative).filter(|path| is_public(path))?)).await.ok()?;
    is_public(real.strip_prefix(root).ok()?).then_some(real)
}

async fn answer(
    request: Request<Incoming>,
    root: Arc<Path>,
    port: u16,
) -> Result<Response<Full<Bytes>>, Infallible> {
    // Any other name means that a site has pointed its own DNS at this machine.
    let host =
        request.headers().get(HOST).and_then(|host| host.to_str().ok()?.strip_suffix(&format!(":{port}")));
    let response = if !matches!(host, Some("127.0.0.1" | "localhost")) {
        Err(StatusCode::FORBIDDEN)
    } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
        Err(StatusCode::METHOD_NOT_ALLOWED)
    } else {
        read(request.uri(), &root).await.ok_or(StatusCode::NOT_FOUND)
    };
    Ok(response.unwrap_or_else(|status| {
        let mut refusal = Response::new(status.to_string().into());
        *refusal.status_mut() = status;
        refusal
    }))
}

async fn read(uri: &hyper::Uri, root: &Path) -> Option<Response<Full<Bytes>>> {
    let decoded = percent_decode_str(uri.path()).decode_utf8().ok()?;
    let relative = decoded.strip_prefix('/')?;
    let mut path = match locate(root, Path::new(relative)).await {
        Some(path) => path,
        // Static hosts serve /about from about.html.
        None => locate(root, Path::new(&format!("{relative}.html"))).await?,
    };
    if path.is_dir() {
        if !uri.path().ends_with('/') {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            let moved = Response::builder()
                .status(StatusCode::FOUND)
                .header(LOCATION, format!("{}/{query}", uri.path()));
            return moved.body(Full::default()).ok();
        }
        path = locate(root, &Path::new(relative).join("index.html")).await?;
    }
    let body = tokio::fs::read(Some(&path).filter(|path| path.is_file())?).await.ok()?;
    let mut media_type = mime_guess::from_path(&path).first_or_octet_stream().to_string();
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
