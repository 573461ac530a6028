//! MCP on standard input and output.
//!
//! `rmcp`'s own transport drops a line that it cannot parse, such as one nested too deeply, and the client
//! then waits for good. It also passes each line through a second thread. This one does neither.

mod batches;
mod lines;
mod message;
#[cfg(test)]
mod properties;
mod streams;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::{RoleServer, ServerInitializeError};
use rmcp::transport::Transport;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use toolpage_host::Host;

use crate::client::Client;
use crate::server::{LONGEST_MESSAGE, Server};
use crate::{Error, ServeOptions};
use batches::{Batches, Outgoing};
use lines::{Line, Lines};
use message::Contents;
use streams::{Input, Output};

/// How long requests that were sent before the input closed may still take.
const DRAIN_LIMIT: Duration = Duration::from_secs(2);

/// Serves one client until it closes its end. The caller shuts the host down afterwards.
pub async fn serve_stdio(host: Host, options: ServeOptions) -> Result<(), Error> {
    let closed = CancellationToken::new();
    let client = Arc::new(Client::new(host, Arc::new(options)));
    let server = Server::new(Box::new(move |_| client.clone()), closed.clone());
    let stdio = Stdio {
        lines: Lines::new(streams::input(), LONGEST_MESSAGE),
        unread: VecDeque::new(),
        batches: Batches::default(),
        output: Arc::new(Mutex::new(Output::new())),
        own_writes: JoinSet::new(),
        closed: closed.clone(),
    };
    let serve = async {
        match server.serve(stdio).await {
            Ok(running) => drop(running.waiting().await),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(Error::Handshake(error.into())),
        }
        Ok(())
    };
    tokio::select! {
        served = serve => served,
        () = async { closed.cancelled().await; tokio::time::sleep(DRAIN_LIMIT).await } => Ok(()),
    }
}

struct Stdio {
    lines: Lines<Input>,
    /// The rest of a batch.
    unread: VecDeque<ClientJsonRpcMessage>,
    batches: Batches,
    output: Arc<Mutex<Output>>,
    /// What `rmcp` does not know of, and so would not wait for at the end.
    own_writes: JoinSet<io::Result<()>>,
    closed: CancellationToken,
}

impl Stdio {
    fn write(&self, outgoing: Option<Outgoing>) -> impl Future<Output = io::Result<()>> + Send + use<> {
        let output = self.output.clone();
        async move {
            let Some(outgoing) = outgoing else { return Ok(()) };
            let mut line = serde_json::to_vec(&outgoing)?;
            line.push(b'\n');
            output.lock().await.write(&line).await
        }
    }

    fn write_own(&mut self, outgoing: Option<Outgoing>) {
        if outgoing.is_some() {
            while self.own_writes.try_join_next().is_some() {}
            self.own_writes.spawn(self.write(outgoing));
        }
    }

    fn take(&mut self, line: Line) {
        let Contents { messages, refusals, is_batch } = message::read(&line);
        if is_batch {
            let answered = self.batches.open(&messages, refusals);
            self.write_own(answered);
        } else {
            refusals.into_iter().for_each(|refusal| self.write_own(Some(Outgoing::One(Box::new(refusal)))));
        }
        self.unread.extend(messages);
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let outgoing = self.batches.gather(message);
        self.write(outgoing)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(message) = self.unread.pop_front() {
                let answered = self.batches.heed_cancellation(&message);
                self.write_own(answered);
                return Some(message);
            }
            let Some(line) = self.lines.next().await else { break };
            self.take(line);
        }
        self.closed.cancel();
        while self.own_writes.join_next().await.is_some() {}
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
