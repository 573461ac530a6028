//! Starting a browser on Windows.

use std::ffi::OsString;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs, io};

use tokio::fs::File;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};
use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

use super::process::Spawned;
use super::profile::Profile;

pub(crate) type Commands = File;
pub(crate) type Replies = File;

/// How long a browser gets to write out a profile that is kept.
const SAVE_LIMIT: Duration = Duration::from_secs(10);
/// A file cannot be removed until the last process that has it open has ended.
const REMOVAL_TRIES: usize = 50;

/// Holds the browser in a job, which the system ends when we do. If we are killed, the next launch removes the folder.
pub(super) struct Guard {
    released: std::sync::Arc<Notify>,
    finished: watch::Receiver<()>,
}

impl Guard {
    pub fn release(&self) {
        self.released.notify_one();
    }

    pub async fn finished(&self) {
        let _ = self.finished.clone().changed().await;
    }
}

#[expect(unsafe_code, reason = "the standard library cannot pass a child more than its three streams")]
fn inheritable(handle: &impl AsRawHandle) -> io::Result<usize> {
    let handle = handle.as_raw_handle();
    // SAFETY: the handle is open for the whole call, which only sets one of its flags.
    let is_set = unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } != 0;
    if is_set { Ok(handle.addr()) } else { Err(io::Error::last_os_error()) }
}

pub(super) fn spawn(
    program: &Path,
    arguments: &[OsString],
    environment: &[(String, String)],
    profile: &Profile,
) -> io::Result<Spawned> {
    let (their_commands, commands) = io::pipe()?;
    let (replies, their_replies) = io::pipe()?;
    let pipes = format!(
        "--remote-debugging-io-pipes={},{}",
        inheritable(&their_commands)?,
        inheritable(&their_replies)?
    );
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
        .map_err(io::Error::other)?;
    let mut command = super::command(program);
    command.args(arguments).arg(pipes).envs(environment.iter().cloned()).kill_on_drop(true);
    let mut browser = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let process = browser.raw_handle().ok_or(io::ErrorKind::NotFound)?;
    job.assign_process(process.addr().cast_signed()).map_err(io::Error::other)?;

    let errors = browser.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (running, finished) = watch::channel(());
    let guard = Guard { released: std::sync::Arc::default(), finished };
    let (released, scratch) = (guard.released.clone(), profile.scratch.clone());
    let patience = if profile.is_kept { SAVE_LIMIT } else { Duration::ZERO };
    tokio::spawn(async move {
        released.notified().await;
        let _ = timeout(patience, browser.wait()).await;
        drop(job);
        let _ = browser.wait().await;
        for _ in (0..REMOVAL_TRIES).take_while(|_| fs::remove_dir_all(&scratch).is_err()) {
            sleep(Duration::from_millis(40)).await;
        }
        drop(running);
    });
    let file = |handle: OwnedHandle| File::from_std(handle.into());
    Ok(Spawned { guard, commands: file(commands.into()), replies: file(replies.into()), errors })
}

/// Whether the browser would refuse to start its sandbox for this user, which on Windows it never does.
pub fn is_root() -> bool {
    false
}

pub(super) fn lacks_shared_memory() -> bool {
    false
}

pub(super) fn scratch_parent(_program: &Path) -> PathBuf {
    env::temp_dir()
}

/// The user's own folders are closed to others already, and what is made in them inherits that.
pub(super) fn make_private(_folder: &Path) -> io::Result<()> {
    Ok(())
}
