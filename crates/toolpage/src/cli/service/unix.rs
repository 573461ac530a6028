//! Hosts' sockets on Linux and macOS. Their folder is the user's alone, and both ends check who the other is.

use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use tokio::net::{UnixListener, UnixStream};
use toolpage_core::names::digest;
use toolpage_host::{Error, Home};

/// A socket's path may have 104 bytes on macOS, and our names take up to 20 of them.
const LONGEST_FOLDER: usize = 80;

pub type Incoming = UnixStream;

fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

fn is_ours(stream: &UnixStream) -> bool {
    stream.peer_cred().is_ok_and(|peer| peer.uid() == user())
}

/// The folder for one home's sockets.
pub fn folder(home: &Home) -> Result<PathBuf, Error> {
    let mut folder = home.path().join("run");
    if folder.as_os_str().len() > LONGEST_FOLDER {
        Home::make_private(home.path())?;
        folder = format!("/tmp/toolpage-run-{}-{}", user(), digest(&folder.to_string_lossy(), 16)).into();
    }
    Home::make_private(&folder)?;
    let secure = || match folder.symlink_metadata()? {
        about if about.uid() != user() || !about.is_dir() => {
            Err(io::Error::other("it is not this user's own folder"))
        }
        about if about.mode() & 0o077 != 0 => {
            std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o700))
        }
        _ => Ok(()),
    };
    secure().map_err(Error::file(&folder))?;
    Ok(folder)
}

/// `None` if nothing listens there.
pub async fn connect(path: &Path) -> Result<Option<UnixStream>, Error> {
    match UnixStream::connect(path).await {
        Ok(stream) if is_ours(&stream) => Ok(Some(stream)),
        Ok(_) => Err(Error::file(path)(io::Error::other("another user listens there"))),
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset
            ) =>
        {
            // An MCP server's name is never used again, so the socket of one that was killed can go.
            if path.file_stem().is_some_and(|name| name != super::sockets::BACKGROUND) {
                let _ = std::fs::remove_file(path);
            }
            Ok(None)
        }
        Err(error) => Err(Error::file(path)(error)),
    }
}

pub struct Listener {
    socket: UnixListener,
    path: PathBuf,
}

impl Listener {
    /// The caller makes sure that no live host has `path`.
    pub fn bind(path: &Path) -> Result<Self, Error> {
        let _ = std::fs::remove_file(path);
        let socket = UnixListener::bind(path).map_err(Error::file(path))?;
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o600)).map_err(Error::file(path))?;
        Ok(Self { socket, path: path.to_owned() })
    }

    pub async fn accept(&mut self) -> Incoming {
        loop {
            match self.socket.accept().await {
                Ok((stream, _)) if is_ours(&stream) => return stream,
                Ok(_) => {}
                // Out of descriptors, most likely, which trying again at once would not help.
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Leaves the terminal's session, so that closing the terminal does not close the pages.
pub fn detach() {
    let _ = rustix::process::setsid();
}
