//! Serves a local folder on loopback: nothing outside it, and no dotfiles but `.well-known`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::LOCATION;
use hyper::{Response, StatusCode};
use percent_encoding::percent_decode_str;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;
use toolpage_core::limits;
use toolpage_query::manifest::{LINKED, WELL_KNOWN, format_of};
use url::Url;

use super::files::{Files, file_response, serve_files};
use crate::Error;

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

impl Files for Root {
    async fn read(&self, uri: &hyper::Uri) -> Option<Response<Full<Bytes>>> {
        let (mut path, relative) = self.find(uri.path()).await?;
        if path.is_dir() {
            if !uri.path().ends_with('/') {
                let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
                let moved = Response::builder()
                    .status(StatusCode::FOUND)
                    .header(LOCATION, format!("{}/{query}", uri.path()));
                return moved.body(Full::default()).ok();
            }
            path = locate(&self.path, &relative.join("index.html")).await?;
        }
        let body = tokio::fs::read(Some(&path).filter(|path| path.is_file())?).await.ok()?;
        file_response(&path, body)
    }
}
