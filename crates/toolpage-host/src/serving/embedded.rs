//! Serves a site that is held in memory, on loopback and with the same checks as a folder.

use std::collections::HashMap;
use std::io;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::{Response, Uri};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::files::{Files, file_response, serve_files};

/// A running server. Dropping it stops it.
pub struct EmbeddedSite {
    /// The address of its `index.html`.
    pub url: String,
    _task: AbortOnDropHandle<()>,
}

impl EmbeddedSite {
    /// `files` has each file's text under its path, such as `app/index.html`. Port 0 is any free one.
    pub async fn serve(files: HashMap<String, String>, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let address = listener.local_addr()?;
        let task = tokio::spawn(serve_files(listener, address.port(), Arc::new(files)));
        Ok(Self { url: format!("http://{address}/"), _task: AbortOnDropHandle::new(task) })
    }
}

impl Files for HashMap<String, String> {
    async fn read(&self, uri: &Uri) -> Option<Response<Full<Bytes>>> {
        let index = if uri.path().ends_with('/') { "index.html" } else { "" };
        let path = format!("{}{index}", uri.path().strip_prefix('/')?);
        file_response(Path::new(&path), self.get(&path)?.clone().into_bytes())
    }
}
