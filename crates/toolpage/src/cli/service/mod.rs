//! What the commands ask of a host, answered in one way whether it lives in this process or in another.

pub mod background;
mod client;
mod pages;
mod protocol;
pub mod server;
mod sockets;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use toolpage_core::{Outcome, Reply};
use toolpage_host::{Call, Error, Handles, Host};

pub use client::Connection;
pub use protocol::{OpenPage, Request, Response};

use super::failure::Failure;
use pages::Pages;

/// After an answer, how long the call gets to come up with its next question.
const NEXT_QUESTION: Duration = Duration::from_secs(1);

/// Gives the hosts of an MCP server, which come and go with its clients.
pub type Hosts = Arc<dyn Fn() -> Vec<Host> + Send + Sync>;

pub enum Service {
    /// Keeps pages for the shell.
    Shell(Pages),
    /// Lets a person reach an MCP server's waiting calls and its inspector's address, and nothing else of it.
    Approvals(Hosts, Option<String>),
}

impl Service {
    pub fn for_shell(handles: Handles) -> Arc<Self> {
        Arc::new(Self::Shell(Pages::new(handles)))
    }

    fn hosts(&self) -> Vec<Host> {
        match self {
            Self::Shell(pages) => pages.hosts(),
            Self::Approvals(hosts, _) => hosts(),
        }
    }

    fn call(&self, id: &str) -> Result<Call, Error> {
        self.hosts()
            .iter()
            .find_map(|host| host.call(id).ok())
            .ok_or_else(|| Error::NoSuchCall(id.to_owned()))
    }

    fn reply(&self, call: &Call) -> Response {
        Response::Reply(if matches!(self, Self::Shell(_)) { call.reply() } else { call.status() })
    }

    /// `withdrawn` is cancelled when the asker is interrupted or gone.
    pub async fn handle(&self, request: Request, withdrawn: &CancellationToken) -> Result<Response, Failure> {
        let interrupted = || Failure::unavailable("interrupted");
        Ok(match (request, self) {
            (Request::Waiting, _) => Response::Questions(
                self.hosts().iter().flat_map(Host::calls).filter_map(|call| call.question()).collect(),
            ),
            (Request::Answer { call, number, answer }, _) => {
                let call = self.call(&call)?;
                let was_open = call.answer(number, answer);
                let _ = tokio::time::timeout(NEXT_QUESTION, call.moved_on(number)).await;
                Response::Answered(was_open)
            }
            (Request::Await { call, after, is_owner }, _) => {
                self.attend(&self.call(&call)?, after, is_owner, withdrawn).await
            }
            (Request::Inspector, Self::Approvals(_, url)) => Response::Inspector(url.clone()),
            (Request::Inspector, Self::Shell(_)) => Response::Inspector(None),
            (_, Self::Approvals(..)) => {
                return Err(Failure::misuse("an MCP server's pages are its client's alone"));
            }
            (Request::Open { target, settings, timing, idle }, Self::Shell(pages)) => Response::Listing(
                withdrawn
                    .run_until_cancelled(pages.open(&target, *settings, timing, idle))
                    .await
                    .ok_or_else(interrupted)??,
            ),
            (Request::Tools { page, named, timing }, Self::Shell(pages)) => {
                Response::Listing(pages.find(&page, named.as_deref())?.tools(timing).await?)
            }
            (Request::Call { page, named, tool, input, options }, Self::Shell(pages)) => {
                match pages.find(&page, named.as_deref()) {
                    Ok(page) => self.attend(&page.start(&tool, input, options), 0, true, withdrawn).await,
                    Err(failure) => Response::Reply(Reply::ended(Outcome::Invalid, failure.message)),
                }
            }
            (Request::Pages, Self::Shell(pages)) => Response::Pages(pages.list()),
            (Request::Close { page }, Self::Shell(pages)) => {
                Response::Pages(pages.close(page.as_deref()).await?)
            }
            (Request::CloseAll, Self::Shell(pages)) => Response::Pages(pages.close_all().await),
        })
    }

    async fn attend(
        &self,
        call: &Call,
        after: u32,
        is_owner: bool,
        withdrawn: &CancellationToken,
    ) -> Response {
        if withdrawn.run_until_cancelled(call.moved_on(after)).await.is_none() && is_owner {
            call.cancel();
            call.ended().await;
        }
        self.reply(call)
    }

    /// Ends a one-shot command's browser, after the requests that its page has under way.
    pub async fn finish(&self, wait: Duration, withdrawn: &CancellationToken) {
        for host in self.hosts() {
            for page in host.pages().iter().filter(|_| !wait.is_zero()) {
                withdrawn.run_until_cancelled(page.finish_requests(wait)).await;
            }
            host.shutdown().await;
        }
    }
}
