//! Starting a browser on Linux and macOS.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::{env, fs, io};

use command_fds::{CommandFdExt, FdMapping};
use tokio::net::unix::pipe;
use tokio::process::ChildStdin;
use tokio::sync::watch;

use super::process::Spawned;
use super::profile::Profile;
use crate::lock;

pub(crate) type Commands = pipe::Sender;
pub(crate) type Replies = pipe::Receiver;

/// Waits until we let go of its input, which even SIGKILL makes us do. Then it gives the browser `$3`
/// tenths of a second to end by itself, kills its process group `$1`, and removes the folder `$2`.
const GUARD: &str = r#"trap '' HUP INT TERM; read -r _; n=$3
while [ "$n" -gt 0 ] && kill -0 "$1"; do sleep 0.1; n=$((n - 1)); done
kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }"#;

/// The browser puts a socket in its temporary folder, and a socket's path has about a hundred bytes.
const LONGEST_TEMPORARY_FOLDER: usize = 50;
const ENOUGH_SHARED_MEMORY: u64 = 1 << 30;

/// A second, tiny process that cleans up after the browser, whatever becomes of ours.
pub(super) struct Guard {
    hold: Mutex<Option<ChildStdin>>,
    finished: watch::Receiver<()>,
}

impl Guard {
    pub fn release(&self) {
        lock(&self.hold).take();
    }

    pub async fn finished(&self) {
        let _ = self.finished.clone().changed().await;
    }
}

pub(super) fn spawn(
    program: &Path,
    arguments: &[OsString],
    environment: &[(String, String)],
    profile: &Profile,
) -> io::Result<Spawned> {
    let (commands, their_commands) = pipe::pipe()?;
    let (their_replies, replies) = pipe::pipe()?;
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&replies, 1 << 20); // fewer wake-ups for a large result
    let mut command = super::command(program);
    command.args(arguments).process_group(0).kill_on_drop(!profile.is_kept);
    command
        .envs(environment.iter().cloned())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let is_short = profile.scratch.as_os_str().len() <= LONGEST_TEMPORARY_FOLDER;
    command.env("TMPDIR", if is_short { &profile.scratch } else { Path::new("/tmp") });
    let descriptors = [(3, their_commands.into_blocking_fd()?), (4, their_replies.into_blocking_fd()?)];
    let mappings = descriptors.map(|(child_fd, parent_fd)| FdMapping { parent_fd, child_fd });
    command.as_std_mut().fd_mappings(mappings.into()).map_err(io::Error::other)?;
    let mut browser = command.spawn()?;

    let group = browser.id().ok_or(io::ErrorKind::NotFound)?.to_string();
    let mut guard = super::command(Path::new("/bin/sh"))
        .args(["-c", GUARD, "toolpage-guard", &group])
        .arg(&profile.scratch)
        .arg(if profile.is_kept { "100" } else { "0" })
        .env("PATH", format!("/usr/bin:/bin:{}", env::var("PATH").unwrap_or_default()))
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let (hold, errors) = (guard.stdin.take(), browser.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?);
    let (running, finished) = watch::channel(());
    tokio::spawn(async move {
        let _ = tokio::join!(browser.wait(), guard.wait());
        drop(running);
    });
    Ok(Spawned { guard: Guard { hold: Mutex::new(hold), finished }, commands, replies, errors })
}

/// Whether we run as root, where the browser refuses to start its sandbox.
pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Containers often have a `/dev/shm` so small that renderers crash.
pub(super) fn lacks_shared_memory() -> bool {
    let free =
        || rustix::fs::statvfs("/dev/shm").map_or(0, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    cfg!(target_os = "linux") && free() < ENOUGH_SHARED_MEMORY
}

/// Where a throwaway profile goes. In memory, making its databases waits for no disk.
pub(super) fn scratch_parent(program: &Path) -> PathBuf {
    let is_snap = program.starts_with("/snap");
    let snap_folder = || Some(env::home_dir()?.join("snap").join(program.file_name()?).join("common"));
    let in_memory = cfg!(target_os = "linux")
        && !lacks_shared_memory()
        && rustix::fs::access("/dev/shm", rustix::fs::Access::WRITE_OK).is_ok();
    // A snap sees neither our /tmp nor our /dev/shm.
    match snap_folder().filter(|folder| is_snap && fs::create_dir_all(folder).is_ok()) {
        Some(folder) => folder,
        None if in_memory => "/dev/shm".into(),
        None => env::temp_dir(),
    }
}

pub(super) fn make_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}
