//! A local web page that shows a host's pages and calls. `js/inspector/api.ts` states what the two say to each other.

mod api;
mod board;
mod chat;
mod export;
mod http;
mod origin;
mod pages;
mod picture;
mod record;
mod secrets;
mod timeline;
mod updates;

use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;
use toolpage_eval::model::Model;
use toolpage_host::serving::{Token, serve};
use toolpage_host::{Approval, CallOptions, Host, Options, Target, Timing, random_name};

use board::Board;
use chat::Chat;

/// How an inspector works.
pub struct Settings {
    /// The page that it is for. With none, the host is an MCP server's, and the inspector looks on.
    pub page: Option<Target>,
    /// How long its own calls and navigations may take.
    pub timing: Timing,
    /// How pages are judged.
    pub check: toolpage_check::Settings,
    /// Without one, there is no chat.
    pub model: Option<Model>,
}

/// Why an inspector could not start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No port could be had.
    #[error("the inspector cannot listen on 127.0.0.1: {0}.")]
    Listen(#[from] std::io::Error),
    /// The host could not be made.
    #[error(transparent)]
    Host(#[from] toolpage_host::Error),
}

/// A running server, which stops when it is dropped.
pub struct Inspector {
    host: Host,
    url: String,
    _tasks: [AbortOnDropHandle<()>; 2],
}

/// What its routes and tasks share.
struct Shared {
    settings: Settings,
    host: Host,
    board: Arc<Board>,
    chat: Chat,
    port: u16,
    token: Token,
}

impl Shared {
    fn call_options(&self) -> CallOptions {
        CallOptions { timing: self.settings.timing, approval: Approval::Ask }
    }
}

impl Inspector {
    /// Makes a host with `options`, and starts to show it.
    pub async fn start(options: Options, settings: Settings) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (address, secret) = (listener.local_addr()?, random_name(40));
        let (board, opened) = Board::new();
        let host = Host::watched(options, board.clone(), address.port())?;
        let (port, token) = (address.port(), Token::new(&secret));
        let shared =
            Arc::new(Shared { settings, host: host.clone(), board, chat: Chat::default(), port, token });
        let following = tokio::spawn(pages::follow_all(shared.clone(), opened));
        let serving = tokio::spawn(async move {
            serve(listener, move |request| http::answer(request, shared.clone())).await;
        });
        let url = format!("http://{address}/#{secret}");
        Ok(Self { host, url, _tasks: [following, serving].map(AbortOnDropHandle::new) })
    }

    /// The host that it shows, which the caller shuts down.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// Its address. Whoever has this can approve calls, so it is for a person alone.
    pub fn url(&self) -> &str {
        &self.url
    }
}
