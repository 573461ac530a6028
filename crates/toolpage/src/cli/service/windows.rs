//! Hosts' named pipes on Windows. Only its creator may write to a pipe, and its random name is kept in a
//! file in the user's own folder.

use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, io};

use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};
use toolpage_host::{Error, Home, random_name};
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS};

const RETRY: Duration = Duration::from_millis(2);

pub type Incoming = NamedPipeServer;

/// The folder for the files that name one home's pipes.
pub fn folder(home: &Home) -> Result<PathBuf, Error> {
    let folder = home.path().join("run");
    Home::make_private(&folder).map(|()| folder)
}

/// `None` if nothing listens there.
pub async fn connect(path: &Path) -> Result<Option<NamedPipeClient>, Error> {
    let Ok(name) = fs::read_to_string(path) else { return Ok(None) };
    loop {
        match ClientOptions::new().open(&name) {
            Ok(pipe) => return Ok(Some(pipe)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY.cast_signed()) => {
                tokio::time::sleep(RETRY).await
            }
            Err(error) => return Err(Error::file(path)(error)),
        }
    }
}

pub struct Listener {
    name: String,
    next: NamedPipeServer,
    path: PathBuf,
}

impl Listener {
    /// The caller makes sure that no live host has `path`.
    pub fn bind(path: &Path) -> Result<Self, Error> {
        let name = format!(r"\\.\pipe\toolpage-{}", random_name(26));
        let next = ServerOptions::new().first_pipe_instance(true).create(&name).map_err(Error::file(path))?;
        fs::write(path, &name).map_err(Error::file(path))?;
        Ok(Self { name, next, path: path.to_owned() })
    }

    pub async fn accept(&mut self) -> Incoming {
        loop {
            let is_connected = self.next.connect().await.is_ok();
            match ServerOptions::new()
                .create(&self.name)
                .map(|fresh| std::mem::replace(&mut self.next, fresh))
            {
                Ok(pipe) if is_connected => return pipe,
                _ => tokio::time::sleep(RETRY).await,
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[expect(unsafe_code, reason = "the standard library lets a child inherit every inheritable handle")]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // A host that held our output open would keep whoever reads it waiting.
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call only clears a flag, and fails harmlessly on a stream that is not there.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP).spawn()
}

/// The host has had no console since it was spawned.
pub fn detach() {}
