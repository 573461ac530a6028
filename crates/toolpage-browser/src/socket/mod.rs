//! Messages over a WebSocket: to Firefox, or to a browser that someone else started.

#[cfg(test)]
mod properties;

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::header::{CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE};
use reqwest::{StatusCode, Upgraded};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use url::Url;

use crate::Error;
use crate::http::{client_builder, root_cause};
use crate::link::LONGEST_MESSAGE;

#[derive(Deserialize)]
struct Version {
    #[serde(rename = "webSocketDebuggerUrl")]
    socket: Url,
}

/// `endpoint` is the browser's WebSocket, or the http address of its debugging port.
pub(crate) async fn connect(endpoint: &Url, limit: Duration) -> Result<Upgraded, Error> {
    // A grid's token travels in the query, so no message shows more than the origin.
    let unreachable =
        |reason| Error::Unreachable { endpoint: endpoint.origin().ascii_serialization(), reason };
    let failed = |error: reqwest::Error| unreachable(root_cause(&error.without_url()).to_string());
    let is_secure = matches!(endpoint.scheme(), "wss" | "https");
    let client = client_builder(is_secure).timeout(limit).build().map_err(failed)?;

    let mut url = endpoint.clone();
    let _ = url.set_scheme(if is_secure { "https" } else { "http" });
    if endpoint.scheme().starts_with("http") {
        let mut about = url.clone();
        about.set_path(&format!("{}/json/version", url.path().trim_end_matches('/')));
        let answer = client.get(about).send().await.map_err(failed)?.bytes().await.map_err(failed)?;
        // Behind a proxy the browser names an address of its own, so only its path is taken. Chrome's
        // switch in chrome://inspect offers no such page, and has a fixed path.
        let named = serde_json::from_slice::<Version>(&answer).ok();
        url.set_path(named.as_ref().map_or("/devtools/browser", |version| version.socket.path()));
    }
    let key = generate_key();
    let request = client.get(url).header(CONNECTION, "Upgrade").header(UPGRADE, "websocket");
    let request = request.header(SEC_WEBSOCKET_VERSION, "13").header(SEC_WEBSOCKET_KEY, &key);
    let response = request.send().await.map_err(failed)?;
    let accept = response.headers().get(SEC_WEBSOCKET_ACCEPT);
    if response.status() != StatusCode::SWITCHING_PROTOCOLS
        || accept.is_none_or(|accept| *accept != derive_accept_key(key.as_bytes()))
    {
        return Err(unreachable(format!(
            "it answered HTTP {} and opened no WebSocket",
            response.status().as_u16()
        )));
    }
    response.upgrade().await.map_err(failed)
}

/// Carries messages both ways until either end closes.
pub(crate) async fn carry(
    connection: impl AsyncRead + AsyncWrite + Unpin,
    mut outgoing: UnboundedReceiver<serde_json::Value>,
    deliver: impl Fn(&[u8]),
) {
    let config = WebSocketConfig::default()
        .max_message_size(Some(LONGEST_MESSAGE))
        .max_frame_size(Some(LONGEST_MESSAGE));
    let (mut sink, mut stream) =
        WebSocketStream::from_raw_socket(connection, Role::Client, Some(config)).await.split();
    let write = async {
        while let Some(message) = outgoing.recv().await
            && sink.send(Message::text(message.to_string())).await.is_ok()
        {}
    };
    let read = async {
        while let Some(Ok(message)) = stream.next().await {
            if let Message::Text(text) = message {
                deliver(text.as_bytes());
            }
        }
    };
    tokio::select! {
        () = write => {}
        () = read => {}
    }
}
