//! Answers commands from other processes of the same user.

use std::sync::Arc;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use toolpage_core::limits;
use toolpage_host::{Home, Host};

use super::protocol::{Answered, AskedAnyVersion, Request, VERSION};
use super::sockets::Sockets;
use super::system::{Incoming, Listener};
use super::{Hosts, Service};
use crate::cli::failure::Failure;

/// Comfortably more than the largest input, which the host then refuses in its own words.
const LONGEST_REQUEST: u64 = 8 * limits::INPUT_BYTES as u64;

/// For a server whose one host never changes.
pub fn only(host: &Host) -> Hosts {
    let host = host.clone();
    Arc::new(move || vec![host.clone()])
}

/// Lets `approve`, `result` and `inspect` reach an MCP server or an inspector, until the result is dropped.
pub fn offer_approvals(
    home: &Home,
    hosts: Hosts,
    inspector: Option<&str>,
) -> Result<AbortOnDropHandle<()>, Failure> {
    let mut listener = Listener::bind(&Sockets::of(home)?.new_for_mcp())?;
    let service = Arc::new(Service::Approvals(hosts, inspector.map(str::to_owned)));
    Ok(AbortOnDropHandle::new(tokio::spawn(async move {
        let mut connections = JoinSet::new();
        loop {
            connections.spawn(answer(listener.accept().await, service.clone()));
            while connections.try_join_next().is_some() {}
        }
    })))
}

/// Answers a connection's one request. Any further byte, or the end of input, withdraws it.
pub(super) async fn answer(stream: Incoming, service: Arc<Service>) -> Option<()> {
    let (input, mut output) = tokio::io::split(stream);
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    (&mut input)
        .take(LONGEST_REQUEST)
        .read_until(b'\n', &mut line)
        .await
        .ok()
        .filter(|length| *length > 0)?;
    let withdrawn = CancellationToken::new();
    let watch = async {
        let _ = input.read_u8().await;
        withdrawn.cancel();
        std::future::pending().await
    };
    let answered = tokio::select! {
        biased;
        answered = respond(&line, &service, &withdrawn) => answered,
        never = watch => never,
    };
    let mut line = serde_json::to_vec(&answered).ok()?;
    line.push(b'\n');
    output.write_all(&line).await.ok()
}

async fn respond(line: &[u8], service: &Service, withdrawn: &CancellationToken) -> Answered {
    let read =
        |asked: AskedAnyVersion<'_>| (asked.protocol, serde_json::from_str::<Request>(asked.request.get()));
    let request = match serde_json::from_slice(line).map(read) {
        // Closing everything is the person's own way out of a mismatch, so it works across versions.
        Ok((VERSION, Ok(request)) | (_, Ok(request @ Request::CloseAll))) => request,
        Ok((VERSION, Err(error))) | Err(error) => {
            return Answered::Failed(Failure::misuse(format!("the request cannot be read: {error}")));
        }
        Ok(_) => {
            let program = std::env::current_exe().unwrap_or_default().display().to_string();
            return Answered::OtherVersion { version: env!("CARGO_PKG_VERSION").to_owned(), program };
        }
    };
    service.handle(request, withdrawn).await.map_or_else(Answered::Failed, Answered::Ok)
}
