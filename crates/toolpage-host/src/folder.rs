//! Serves a local folder on loopback: nothing outside it, and no dotfiles but `.well-known`.

use std::convert::Infallible;
use std::fs::File;
use std::io::{BufReader, Read};
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, LOCATION};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;
use toolpage_core::limits;
use toolpage_query::manifest::{LINKED, WELL_KNOWN, format_of};
use url::Url;

use crate::Error;
use crate::serving::own_host;

/// A running server. Dropping it stops it.
pub(crate) struct Folder {
    /// The address of the folder itself.
    top: String,
    root: Arc<Root>,
    _task: AbortOnDropHandle<()>,
}

struct Root {
    path: PathBuf,
    base: String,
}

/// The site that `folder` is part of, with the path that it is served under: the nearest folder on which
/// `toolpage build` has run, or else `folder` alone.
pub(crate) fn site_around(folder: &Path) -> (&Path, String) {
    let built = folder.ancestors().find_map(|root| Some((root, built_base(root)?)));
    let built = built.filter(|(root, _)| folder.strip_prefix(root).is_ok_and(is_public));
    built.unwrap_or_else(|| (folder, "/".to_owned()))
}

fn built_base(folder: &Path) -> Option<String> {
    [LINKED, WELL_KNOWN].into_iter().find_map(|name| {
        let file = File::open(Some(folder.join(name)).filter(|path| path.is_file())?).ok()?;
        let manifest =
            serde_json::from_reader(BufReader::new(file.take(limits::MANIFEST_BYTES as u64))).ok()?;
        format_of(&manifest)?;
        let base = manifest["toolpage"]["base"].as_str().unwrap_or_default().trim_matches('/');
        // Written as a browser will send it.
        let mut url = Url::parse("http://localhost/").ok()?;
        url.set_path(&format!("{base}/"));
        Some(url.path().to_owned())
    })
}

impl Folder {
    /// `folder` has to be canonical.
    pub async fn serve(folder: &Path) -> Result<Self, Error> {
        let (root, base) = site_around(folder);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(Error::file(root))?;
        let address = listener.local_addr().map_err(Error::file(root))?;
        let way_down = folder
            .iter()
            .skip(root.iter().count())
            .map(|name| format!("{}/", escaped(&name.to_string_lossy())));
        let top = format!("http://{address}{base}{}", way_down.collect::<String>());
        let root = Arc::new(Root { path: root.to_owned(), base });
        let task = tokio::spawn(serve_files(listener, address.port(), root.clone()));
        Ok(Self { top, root, _task: AbortOnDropHandle::new(task) })
    }

    pub fn url(&self, file: &str, suffix: &str) -> Url {
        let file = escaped(file);
        Url::parse(&format!("{}{file}{suffix}", self.top)).expect("any path and query make a valid URL")
    }

    /// The file that is served at `url`.
    pub async fn file_at(&self, url: &Url) -> Option<PathBuf> {
        let (path, relative) =
            self.root.find(Some(url).filter(|url| url.origin() == self.url("", "").origin())?.path()).await?;
        if path.is_dir() { locate(&self.root.path, &relative.join("index.html")).await } else { Some(path) }
    }
}

impl Root {
    /// The file or folder for a URL's path, and that path from the root.
    async fn find(&self, path: &str) -> Option<(PathBuf, PathBuf)> {
        let Self { path: root, base } = self;
        let within = path.strip_prefix(base).or((path == base.trim_end_matches('/')).then_some(""))?;
        let relative = &*percent_decode_str(within).decode_utf8().ok()?;
        let found = match locate(root, Path::new(relative)).await {
            Some(path) => path,
            // Static hosts serve /about from about.html.
            None => locate(root, Path::new(&format!("{relative}.html"))).await?,
        };
        Some((found, relative.into()))
    }
}

fn escaped(name: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::CONTROLS.add(b'%').add(b'?').add(b'#').add(b'\\');
    percent_encoding::utf8_percent_encode(name, ESCAPED).to_string()
}

fn is_public(relative: &Path) -> bool {
    relative.components().all(|part| match part {
        Component::Normal(name) => name == ".well-known" || !name.as_encoded_bytes().starts_with(b"."),
        _ => false,
    })
}

/// The real place of `relative`, if that too is public, wherever links lead.
pub(crate) async fn locate(root: &Path, relative: &Path) -> Option<PathBuf> {
    let real =
        tokio::fs::canonicalize(root.join(Some(relative).filter(|path| is_public(path))?)).await.ok()?;
    is_public(real.strip_prefix(root).ok()?).then_some(real)
}

/// What a server has to offer.
pub(crate) trait Files: Send + Sync + 'static {
    fn read(&self, uri: &hyper::Uri) -> impl Future<Output = Option<Response<Full<Bytes>>>> + Send;
}

impl Files for Root {
    async fn read(&self, uri: &hyper::Uri) -> Option<Response<Full<Bytes>>> {
        read(uri, self).await
    }
}

pub(crate) async fn serve_files(listener: TcpListener, port: u16, files: Arc<impl Files>) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        while connections.try_join_next().is_some() {}
        let _ = stream.set_nodelay(true);
        let files = files.clone();
        let service = service_fn(move |request| answer(request, files.clone(), port));
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(
    request: Request<Incoming>,
    files: Arc<impl Files>,
    port: u16,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let response = if own_host(request.headers(), port).is_none() {
        Err(StatusCode::FORBIDDEN)
    } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
        Err(StatusCode::METHOD_NOT_ALLOWED)
    } else {
        files.read(request.uri()).await.ok_or(StatusCode::NOT_FOUND)
    };
    Ok(response.unwrap_or_else(|status| {
        let mut refusal = Response::new(status.to_string().into());
        *refusal.status_mut() = status;
        refusal
    }))
}

async fn read(uri: &hyper::Uri, root: &Root) -> Option<Response<Full<Bytes>>> {
    let (mut path, relative) = root.find(uri.path()).await?;
    if path.is_dir() {
        if !uri.path().ends_with('/') {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            let moved = Response::builder()
                .status(StatusCode::FOUND)
                .header(LOCATION, format!("{}/{query}", uri.path()));
            return moved.body(Full::default()).ok();
        }
        path = locate(&root.path, &relative.join("index.html")).await?;
    }
    let body = tokio::fs::read(Some(&path).filter(|path| path.is_file())?).await.ok()?;
    file_response(&path, body)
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
