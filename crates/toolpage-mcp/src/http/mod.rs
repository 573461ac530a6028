//! MCP over streamable HTTP, behind a bearer token and checks of Host and Origin.

mod callers;
mod endpoint;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use toolpage_core::limits;
use toolpage_host::Host;
use toolpage_host::serving::{Token, serve};

use crate::server::{LONGEST_MESSAGE, Server};
use crate::{Error, ServeOptions};
use callers::KnownCallers;
use endpoint::{Endpoint, PATH};

/// Where an HTTP server listens, and whom it serves.
#[derive(Debug, Clone)]
pub struct HttpOptions {
    /// The address to listen on.
    pub address: SocketAddr,
    /// What every request has to bear.
    pub token: String,
    /// Names by which clients reach it, besides its address and loopback's.
    pub host_names: Vec<String>,
    /// All clients share one set of pages, cookies and calls.
    pub is_shared: bool,
}

/// A server that is listening.
pub struct HttpServer {
    listener: TcpListener,
    address: SocketAddr,
    http: HttpOptions,
    callers: Arc<KnownCallers>,
}

impl HttpServer {
    /// Starts listening. The caller shuts `host` down after serving.
    pub async fn bind(host: Host, options: ServeOptions, http: HttpOptions) -> Result<Self, Error> {
        let failed = |source| Error::Listen { address: http.address, source };
        let listener = TcpListener::bind(http.address).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let callers = KnownCallers::new(host, options, http.is_shared);
        Ok(Self { listener, address, http, callers: Arc::new(callers) })
    }

    /// The address for clients.
    pub fn url(&self) -> String {
        format!("http://{}{PATH}", self.address)
    }

    /// Gives the hosts of the clients that there are at the time.
    pub fn hosts(&self) -> impl Fn() -> Vec<Host> + Send + Sync + use<> {
        let callers = self.callers.clone();
        move || callers.hosts()
    }

    /// Its own address and loopback's.
    fn local_names(&self) -> Vec<String> {
        let own = match self.address.ip() {
            address if address.is_unspecified() => None,
            IpAddr::V4(address) => Some(address.to_string()),
            IpAddr::V6(address) => Some(format!("[{address}]")),
        };
        ["localhost", "127.0.0.1", "[::1]"].map(str::to_owned).into_iter().chain(own).collect()
    }

    /// Serves until it is dropped.
    pub async fn serve(self) -> ! {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(limits::UNUSED_OVER_HTTP);
        let callers = self.callers.clone();
        let server = move || Ok(Server::new(callers.clone().for_connection(), CancellationToken::new()));
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(self.local_names().into_iter().chain(self.http.host_names.clone()))
            .with_json_response(true)
            .with_max_request_body_bytes(LONGEST_MESSAGE);
        let port = Some(self.address.port())
            .filter(|port| *port != 80)
            .map_or(String::new(), |port| format!(":{port}"));
        let endpoint = Arc::new(Endpoint {
            service: StreamableHttpService::new(server, Arc::new(sessions), config),
            token: Token::new(&self.http.token),
            origins: self.local_names().iter().map(|name| format!("http://{name}{port}")).collect(),
        });
        let answer = move |request| {
            let endpoint = endpoint.clone();
            async move { Ok(endpoint.answer(request).await) }
        };
        serve(self.listener, answer).await
    }
}
