//! The browser's process, from its start to the removal of its scratch folder.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::ChildStderr;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use toolpage_core::text::{clip, printable};
use url::Url;

use super::profile::{Profile, unwritable};
use super::system::{self, Commands, Guard, Replies};
use super::{Launch, chromium, firefox};
use crate::{Error, lock};

/// How much of the browser's error output is kept: its first words say why it did not start.
const LOG_BYTES: usize = 8 << 10;

pub(crate) struct Process {
    path: PathBuf,
    profile: Profile,
    guard: Guard,
    log: Mutex<Option<JoinHandle<String>>>,
}

pub(super) struct Spawned {
    pub guard: Guard,
    pub commands: Commands,
    pub replies: Replies,
    pub errors: ChildStderr,
}

/// How a browser is spoken to.
pub(crate) enum Channel {
    Pipe(Commands, Replies),
    Cdp(Url),
    Bidi(Url),
}

impl Process {
    /// `shown` is a page for a person to see. `limit` is how long Firefox may take to listen.
    pub async fn spawn(
        launch: &Launch,
        shown: Option<&Url>,
        limit: Duration,
    ) -> Result<(Self, Channel), Error> {
        let browser = launch.choose()?;
        let profile = Profile::prepare(&browser.path, launch.profile.as_deref())?;
        let (arguments, prepared) = if browser.is_firefox() {
            (firefox::arguments(launch, &profile.folder, shown), firefox::write_preferences(&profile))
        } else {
            (
                chromium::arguments(launch, &browser, &profile.folder, shown),
                chromium::write_preferences(&profile.folder),
            )
        };
        let spawned = prepared.map_err(unwritable(&profile.folder)).and_then(|()| {
            system::spawn(&browser.path, &arguments, &launch.environment, &profile)
                .map_err(|source| Error::Spawn { path: browser.path.clone(), source })
        });
        let Spawned { guard, commands, replies, errors } =
            spawned.inspect_err(|_| drop(std::fs::remove_dir_all(&profile.scratch)))?;
        profile.sweep_stale();
        let (listening, address) = oneshot::channel();
        let log = Mutex::new(Some(tokio::spawn(keep_start(errors, listening))));
        let is_firefox = browser.is_firefox();
        let process = Self { path: browser.path, profile, guard, log };
        if !is_firefox {
            return Ok((process, Channel::Pipe(commands, replies)));
        }
        match timeout(limit, address).await {
            Ok(Ok(address)) => Ok((process, Channel::Bidi(address))),
            _ => Err(process.failure().await),
        }
    }

    pub fn keeps_profile(&self) -> bool {
        self.profile.is_kept
    }

    /// Has the browser ended and its scratch folder removed, without waiting for either.
    pub fn abandon(&self) {
        self.guard.release();
    }

    pub async fn end(&self) {
        self.abandon();
        self.guard.finished().await;
    }

    /// Ends a browser that did not start, and says why it did not.
    pub async fn failure(&self) -> Error {
        self.end().await;
        let log = lock(&self.log).take();
        let said = match log {
            Some(log) => {
                timeout(Duration::from_secs(2), log).await.ok().and_then(Result::ok).unwrap_or_default()
            }
            None => String::new(),
        };
        explain(&self.path, &said)
    }
}

/// Keeps the start of the error output, and passes on the address once Firefox says that it listens.
/// It reads to the end, since a full pipe would stall the browser.
async fn keep_start(errors: impl AsyncRead + Unpin, listening: oneshot::Sender<Url>) -> String {
    let (mut errors, mut listening) = (BufReader::new(errors), Some(listening));
    let (mut start, mut line) = (String::new(), Vec::new());
    while let Ok(1..) = (&mut errors).take(LOG_BYTES as u64).read_until(b'\n', &mut line).await {
        let said = String::from_utf8_lossy(&line);
        if let Some(address) = firefox::address(&said) {
            listening.take().map(|listening| listening.send(address));
        } else if start.len() < LOG_BYTES {
            start += &said;
        }
        line.clear();
    }
    start
}

fn explain(path: &std::path::Path, said: &str) -> Error {
    const SANDBOX: [&str; 4] =
        ["No usable sandbox", "SUID sandbox", "Failed to move to new namespace", "without --no-sandbox"];
    if SANDBOX.iter().any(|sign| said.contains(sign)) {
        Error::Sandbox
    } else if ["Missing X server", "no DISPLAY", "cannot open display"].iter().any(|sign| said.contains(sign))
    {
        Error::NoDisplay
    } else {
        let said = if said.trim().is_empty() { "nothing" } else { said.trim() };
        Error::DidNotStart { path: path.to_owned(), said: printable(&clip(said, 600)).into_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn firefox_is_heard_after_any_amount_of_warnings() {
        let said =
            "Fontconfig warning\n".repeat(5_000) + "Gtk: WebDriver BiDi listening on ws://127.0.0.1:1\n";
        let (listening, address) = oneshot::channel();
        assert!(keep_start(said.as_bytes(), listening).await.len() < 2 * LOG_BYTES);
        assert_eq!(address.await.unwrap().as_str(), "ws://127.0.0.1:1/session");
    }
}
