//! MCP on standard input and output.
//!
//! `rmcp`'s own transport drops a line that it cannot parse, such as one nested too deeply, and the client
//! then waits for good. It also passes each line through a second thread. This one does neither.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientJsonRpcMessage, ClientRequest, ErrorData, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::service::{RoleServer, ServerInitializeError};
use rmcp::transport::Transport;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;
use toolpage_core::limits;
use toolpage_host::Host;

use crate::client::Client;
use crate::server::{Server, Unreadable};
use crate::streams::{self, Input, Output};
use crate::{Error, ServeOptions};

/// The largest input, after a client has escaped every character of it.
const LONGEST_LINE: usize = 4 * limits::INPUT_BYTES;
/// Of a longer line only the two ends are kept, where clients put the request's id.
const END_BYTES: usize = 128;
/// How long requests that were sent before the input closed may still take.
const DRAIN_LIMIT: Duration = Duration::from_secs(2);

/// Serves one client until it closes its end. The caller shuts the host down afterwards.
pub async fn serve_stdio(host: Host, options: ServeOptions) -> Result<(), Error> {
    let closed = CancellationToken::new();
    let client = Arc::new(Client::new(host, Arc::new(options)));
    let server = Server::new(Box::new(move |_| client.clone()), closed.clone());
    let (input, output) = (streams::input(), Output::new());
    let lines = Lines {
        input: BufReader::with_capacity(64 << 10, input),
        line: Vec::new(),
        is_cut: false,
        output: Arc::new(Mutex::new(output)),
        closed: closed.clone(),
    };
    let running = match server.serve(lines).await {
        Ok(running) => running,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => return Err(Error::Handshake(error.to_string())),
    };
    tokio::select! {
        _ = running.waiting() => {}
        () = async { closed.cancelled().await; tokio::time::sleep(DRAIN_LIMIT).await } => {}
    }
    Ok(())
}

struct Lines {
    input: BufReader<Input>,
    line: Vec<u8>,
    is_cut: bool,
    output: Arc<Mutex<Output>>,
    closed: CancellationToken,
}

impl Lines {
    /// Safe to cancel: what has been read stays in `self`.
    async fn next_line(&mut self) -> Option<(Vec<u8>, bool)> {
        loop {
            let bytes = self.input.fill_buf().await.ok()?;
            let (end, available) = (memchr::memchr(b'\n', bytes), bytes.len());
            self.line.extend_from_slice(&bytes[..end.unwrap_or(available)]);
            self.input.consume(end.map_or(available, |end| end + 1));
            if self.line.len() > LONGEST_LINE || (self.is_cut && self.line.len() > 2 * END_BYTES) {
                self.line.drain(END_BYTES..self.line.len() - END_BYTES);
                self.is_cut = true;
            }
            if end.is_some() || (available == 0 && !self.line.is_empty()) {
                return Some((std::mem::take(&mut self.line), std::mem::take(&mut self.is_cut)));
            } else if available == 0 {
                return None;
            }
        }
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let output = self.output.clone();
        async move {
            let mut line = serde_json::to_vec(&message)?;
            line.push(b'\n');
            output.lock().await.write(&line).await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some((line, is_cut)) = self.next_line().await {
            match if is_cut { Err(too_long(&line)) } else { read(&line) } {
                Ok(Some(message)) => return Some(message),
                Ok(None) => {}
                Err(Refusal(error, id)) => {
                    drop(tokio::spawn(self.send(ServerJsonRpcMessage::error(*error, id))))
                }
            }
        }
        self.closed.cancel();
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Refusal(Box<ErrorData>, Option<RequestId>);

#[derive(Deserialize)]
struct Head<'a> {
    id: Option<RequestId>,
    method: Option<String>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

fn read(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Refusal> {
    if line.trim_ascii().is_empty() {
        return Ok(None);
    }
    let head: Head<'_> = serde_json::from_slice(line)
        .map_err(|error| Refusal(Box::new(ErrorData::parse_error(error.to_string(), None)), None))?;
    match (head.id, head.method.as_deref(), head.params) {
        (Some(id), Some("tools/call"), Some(params)) => match read_call(params.get()) {
            Ok(request) => {
                Ok(Some(ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(request), id)))
            }
            Err(error) => {
                Err(Refusal(Box::new(ErrorData::invalid_params(error.to_string(), None)), Some(id)))
            }
        },
        (id, method, _) => match (serde_json::from_slice(line), id.filter(|_| method.is_some())) {
            (Ok(message), _) => Ok(Some(message)),
            (Err(error), Some(id)) => {
                Err(Refusal(Box::new(ErrorData::invalid_request(error.to_string(), None)), Some(id)))
            }
            (Err(_), None) => Ok(None),
        },
    }
}

/// Arguments that cannot be read still make a call, so that it ends as `invalid` like any other bad input.
fn read_call(params: &str) -> serde_json::Result<CallToolRequest> {
    #[derive(Deserialize)]
    struct WithoutArguments {
        name: String,
        _meta: Option<rmcp::model::RequestMetaObject>,
    }
    let (mut params, problem) = match serde_json::from_str::<CallToolRequestParams>(params) {
        Ok(params) => (params, None),
        Err(problem) => {
            let WithoutArguments { name, _meta: meta } = serde_json::from_str(params)?;
            let mut params = CallToolRequestParams::new(name);
            params.meta = meta;
            (params, Some(problem))
        }
    };
    let meta = params.meta.take();
    let mut request = CallToolRequest::new(params);
    meta.map(|meta| request.extensions.insert(meta));
    let explain = |problem| {
        format!(
            "the arguments have to be a JSON object of well-formed text, within the depth limit of {} levels: {problem}",
            limits::DEPTH
        )
    };
    problem.map(|problem| request.extensions.insert(Unreadable(explain(problem))));
    Ok(request)
}

fn too_long(ends: &[u8]) -> Refusal {
    let id_after = |at: usize| {
        serde_json::Deserializer::from_slice(&ends[at + 5..]).into_iter::<RequestId>().next()?.ok()
    };
    let params = memchr::memmem::find(ends, b"\"params\"").unwrap_or(0);
    let at =
        memchr::memmem::find(&ends[..params], b"\"id\":").or_else(|| memchr::memmem::rfind(ends, b"\"id\":"));
    let message = format!(
        "The request did not run: its input is over the limit of {}.",
        limits::size(limits::INPUT_BYTES)
    );
    Refusal(Box::new(ErrorData::invalid_request(message, None)), at.and_then(id_after))
}
