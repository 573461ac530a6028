//! MCP over streamable HTTP, behind a bearer token and checks of Host and Origin.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{HeaderValue, WWW_AUTHENTICATE};
use hyper::{Request, Response, StatusCode};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use toolpage_core::limits;
use toolpage_host::serving::{Token, serve};
use toolpage_host::{Callers, Host, lock};

use crate::client::Client;
use crate::server::{Clients, Server};
use crate::{Error, ServeOptions};

const PATH: &str = "/mcp";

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

struct KnownCallers {
    host: Host,
    options: Arc<ServeOptions>,
    is_shared: bool,
    /// Everyone if all is shared, or else those without a session, who cannot be told apart.
    common: OnceLock<Arc<Client>>,
    all: Mutex<Vec<Weak<Client>>>,
}

/// A session's own client. Its pages close with the session.
struct Session(Arc<Client>);

impl Drop for Session {
    fn drop(&mut self) {
        let host = self.0.host.clone();
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move { host.shutdown().await });
        }
    }
}

impl KnownCallers {
    fn add(&self, callers: Callers) -> Arc<Client> {
        let host = if self.is_shared { self.host.clone() } else { self.host.apart(callers) };
        let client = Arc::new(Client::new(host, self.options.clone()));
        let mut all = lock(&self.all);
        all.retain(|client| client.strong_count() > 0);
        all.push(Arc::downgrade(&client));
        client
    }

    /// For one session, or for one request that has none.
    fn for_connection(self: Arc<Self>) -> Clients {
        let session = OnceLock::new();
        Box::new(move |is_modern| {
            if is_modern || self.is_shared {
                self.common.get_or_init(|| self.add(Callers::Strangers)).clone()
            } else {
                session.get_or_init(|| Session(self.add(Callers::One))).0.clone()
            }
        })
    }
}

impl HttpServer {
    /// Starts listening. The caller shuts `host` down after serving.
    pub async fn bind(host: Host, options: ServeOptions, http: HttpOptions) -> Result<Self, Error> {
        let failed = |source| Error::Listen { address: http.address, source };
        let listener = TcpListener::bind(http.address).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let callers = KnownCallers {
            host,
            options: Arc::new(options),
            is_shared: http.is_shared,
            common: OnceLock::new(),
            all: Mutex::default(),
        };
        Ok(Self { listener, address, http, callers: Arc::new(callers) })
    }

    /// The address for clients.
    pub fn url(&self) -> String {
        format!("http://{}{PATH}", self.address)
    }

    /// Gives the hosts of the clients that there are at the time.
    pub fn hosts(&self) -> impl Fn() -> Vec<Host> + Send + Sync + use<> {
        let callers = self.callers.clone();
        move || {
            lock(&callers.all).iter().filter_map(Weak::upgrade).map(|client| client.host.clone()).collect()
        }
    }

    fn config(&self) -> StreamableHttpServerConfig {
        let own = if self.address.is_ipv6() {
            format!("[{}]", self.address.ip())
        } else {
            self.address.ip().to_string()
        };
        let local = ["localhost", "127.0.0.1", "[::1]"]
            .into_iter()
            .chain(Some(&*own).filter(|_| !self.address.ip().is_unspecified()));
        // The server has no pages, so nothing of another origin has any business here.
        let origins = local.clone().map(|name| format!("http://{name}:{}", self.address.port()));
        StreamableHttpServerConfig::default()
            .with_allowed_hosts(local.chain(self.http.host_names.iter().map(String::as_str)))
            .with_allowed_origins(origins)
            .with_json_response(true)
            .with_max_request_body_bytes(4 * limits::INPUT_BYTES)
    }

    /// Serves until it is dropped.
    pub async fn serve(self) -> Infallible {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(limits::UNUSED_OVER_HTTP);
        let callers = self.callers.clone();
        let server = move || Ok(Server::new(callers.clone().for_connection(), CancellationToken::new()));
        let service = StreamableHttpService::new(server, Arc::new(sessions), self.config());
        let token = Token::new(&self.http.token);
        serve(self.listener, move |request| answer(request, service.clone(), token.clone())).await
    }
}

async fn answer(
    request: Request<Incoming>,
    service: StreamableHttpService<Server, LocalSessionManager>,
    token: Token,
) -> Result<Response<BoxBody<Bytes, Infallible>>, Infallible> {
    let refuse = |status, words: &'static str| {
        let mut response = Response::new(Full::from(words).boxed());
        *response.status_mut() = status;
        response
    };
    if !token.is_borne_by(request.headers()) {
        let mut response =
            refuse(StatusCode::UNAUTHORIZED, "Send the server's token as `Authorization: Bearer TOKEN`.\n");
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        return Ok(response);
    }
    Ok(if request.uri().path().trim_end_matches('/') == PATH {
        service.handle(request).await
    } else {
        refuse(StatusCode::NOT_FOUND, "MCP is served at /mcp.\n")
    })
}
