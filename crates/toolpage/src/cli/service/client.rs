//! A command's way to a host.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio_util::sync::CancellationToken;
use toolpage_core::{Outcome, Reply};
use toolpage_host::Home;

use super::protocol::{Answered, Asked, VERSION};
use super::sockets::Sockets;
use super::system;
use super::{Request, Response, Service, background};
use crate::cli::failure::Failure;

/// A host that is ending may drop a connection unanswered, and then another is started.
const STARTS: usize = 3;

pub enum Connection {
    /// A host for this command alone.
    Local(Arc<Service>),
    Remote(PathBuf),
}

enum Heard {
    Response(Box<Response>),
    NoHost,
    /// The host took the request, and ended without an answer.
    Nothing,
}

impl Connection {
    pub fn background(home: &Home) -> Result<Self, Failure> {
        Ok(Self::Remote(Sockets::of(home)?.background()))
    }

    /// The background host and every MCP server of this user.
    pub fn all(home: &Home) -> Result<Vec<Self>, Failure> {
        Ok(Sockets::of(home)?.all().into_iter().map(Self::Remote).collect())
    }

    /// `None` if there is no such host.
    pub async fn ask<T>(&self, request: Request, withdrawn: &CancellationToken) -> Result<Option<T>, Failure>
    where
        T: TryFrom<Response, Error = Failure>,
    {
        let is_call = matches!(request, Request::Call { .. } | Request::Await { .. });
        match self.exchange(request, withdrawn).await? {
            Heard::Response(response) => (*response).try_into().map(Some),
            Heard::Nothing if is_call => {
                let error = "the host ended before the tool answered. The tool may have had its effect, so check before calling it again.";
                Response::Reply(Reply::ended(Outcome::Unknown, error)).try_into().map(Some)
            }
            Heard::NoHost | Heard::Nothing => Ok(None),
        }
    }

    /// Asks the background host, which is started if need be.
    pub async fn ask_background<T>(
        home: &Home,
        request: Request,
        withdrawn: &CancellationToken,
    ) -> Result<T, Failure>
    where
        T: TryFrom<Response, Error = Failure>,
    {
        let sockets = Sockets::of(home)?;
        for _ in 0..STARTS {
            background::ensure_running(home, &sockets).await?;
            if let Some(response) = Self::Remote(sockets.background()).ask(request.clone(), withdrawn).await?
            {
                return Ok(response);
            }
        }
        Err(Failure::unavailable("the background host keeps ending. Run `toolpage doctor`."))
    }

    async fn exchange(&self, request: Request, withdrawn: &CancellationToken) -> Result<Heard, Failure> {
        let path = match self {
            Self::Local(service) => {
                return Ok(Heard::Response(Box::new(service.handle(request, withdrawn).await?)));
            }
            Self::Remote(path) => path,
        };
        let Some(stream) = system::connect(path).await? else { return Ok(Heard::NoHost) };
        let is_close_all = matches!(request, Request::CloseAll);
        let mut line = serde_json::to_vec(&Asked { protocol: VERSION, request }).map_err(Failure::misuse)?;
        line.push(b'\n');
        let mut stream = BufReader::with_capacity(64 << 10, stream);
        let was_sent = stream.write_all(&line).await.is_ok();
        line.clear();
        if withdrawn.run_until_cancelled(stream.read_until(b'\n', &mut line)).await.is_none() {
            let _ = stream.write_all(b"\n").await;
            let _ = stream.read_until(b'\n', &mut line).await;
        }
        match serde_json::from_slice(&line) {
            Ok(Answered::Ok(response)) => Ok(Heard::Response(Box::new(response))),
            Ok(Answered::Failed(failure)) => Err(failure),
            Ok(Answered::OtherVersion { version, program }) => Err(Failure::misuse(format!(
                "the running host is Toolpage {version} ({program}), which this version cannot talk to. Its pages stay \
                 open: finish with that version, or end them with `toolpage close --all`."
            ))),
            Err(_) if is_close_all || !was_sent => Ok(Heard::NoHost),
            Err(_) => Ok(Heard::Nothing),
        }
    }
}
