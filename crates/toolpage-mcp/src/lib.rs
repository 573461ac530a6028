//! Serves a host's pages over MCP, in the `initialize` revisions and in 2026-07-28.
//!
//! This is the only crate that knows `rmcp`, and none of its types leave it.

mod approval;
mod batch;
mod client;
mod discovery;
mod dispatch;
mod fixed;
mod http;
mod listing;
mod mirror;
mod render;
mod revision;
mod server;
mod stdio;
mod unreadable;

use toolpage_host::{Target, Timing};

pub use http::{HttpOptions, HttpServer};
pub use listing::cost;
pub use stdio::serve_stdio;

/// How a server treats its clients.
#[derive(Debug, Clone)]
pub struct ServeOptions {
    /// Pages to open at once, whose tools are mirrored as MCP tools.
    pub pages: Vec<NamedPage>,
    /// How long calls and pages may take.
    pub timing: Timing,
    /// The characters of a result that one reply carries.
    pub max_result: usize,
}

/// A page that the person named, which an agent may open again even if it is a local one.
#[derive(Debug, Clone)]
pub struct NamedPage {
    /// As the person typed it.
    pub text: String,
    /// What it stands for.
    pub target: Target,
}

/// Why serving stopped early.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The client's first messages were not MCP.
    #[error("the MCP client could not be served: {0}")]
    Handshake(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The address cannot be listened on.
    #[error("{address} cannot be listened on: {source}. Give another with --http.")]
    Listen {
        /// The address.
        address: std::net::SocketAddr,
        /// The system's reason.
        source: std::io::Error,
    },
}
