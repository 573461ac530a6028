//! The browser's process, from its start to the removal of its scratch folder.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use toolpage_core::text::{clip, printable};

use super::profile::Profile;
use super::system::{self, Commands, Guard, Replies, Spawned};
use super::{Launch, arguments};
use crate::Error;

/// How much of the browser's error output is kept: its first words say why it did not start.
const LOG_BYTES: u64 = 8 << 10;

pub(crate) struct Process {
    path: PathBuf,
    profile: Profile,
    guard: Guard,
    log: Mutex<Option<JoinHandle<String>>>,
}

impl Process {
    pub fn spawn(launch: &Launch, shown: Option<&url::Url>) -> Result<(Self, Commands, Replies), Error> {
        let browser = launch.choose()?;
        let profile = Profile::prepare(&browser.path, launch.profile.as_deref())?;
        let arguments = arguments::for_launch(launch, &browser, &profile.folder, shown);
        let Spawned { guard, commands, replies, errors } =
            system::spawn(&browser.path, &arguments, &launch.environment, &profile).map_err(|source| {
                let _ = std::fs::remove_dir_all(&profile.scratch);
                Error::Spawn { path: browser.path.clone(), source }
            })?;
        profile.sweep_stale();
        let log = Mutex::new(Some(tokio::spawn(keep_start(errors))));
        Ok((Self { path: browser.path, profile, guard, log }, commands, replies))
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
        let log = self.log.lock().unwrap_or_else(PoisonError::into_inner).take();
        let said = match log {
            Some(log) => {
                timeout(Duration::from_secs(2), log).await.ok().and_then(Result::ok).unwrap_or_default()
            }
            None => String::new(),
        };
        explain(&self.path, &said)
    }
}

async fn keep_start(mut errors: impl AsyncRead + Unpin) -> String {
    let mut start = Vec::new();
    let _ = (&mut errors).take(LOG_BYTES).read_to_end(&mut start).await;
    // A full pipe would stall the browser.
    let _ = tokio::io::copy(&mut errors, &mut tokio::io::sink()).await;
    String::from_utf8_lossy(&start).into_owned()
}

fn explain(path: &std::path::Path, said: &str) -> Error {
    const SANDBOX: [&str; 4] =
        ["No usable sandbox", "SUID sandbox", "Failed to move to new namespace", "without --no-sandbox"];
    if SANDBOX.iter().any(|sign| said.contains(sign)) {
        Error::Sandbox
    } else if said.contains("Missing X server") {
        Error::NoDisplay
    } else {
        let said = if said.trim().is_empty() { "nothing" } else { said.trim() };
        Error::DidNotStart { path: path.to_owned(), said: printable(&clip(said, 600)).into_owned() }
    }
}
