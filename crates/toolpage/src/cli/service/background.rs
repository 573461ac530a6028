//! The background host: started by the first `open`, and gone with its last page.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use toolpage_host::{Error, Handles, Home};

use super::sockets::Sockets;
use super::system::{self, Listener};
use super::{Service, server};
use crate::cli::failure::Failure;
use crate::cli::settings::{PASSED_ON, is_proxy_variable};
use crate::cli::signals;

const READY: &str = "ready";
/// The command that started the host connects at once, unless it was killed first.
const FIRST_REQUEST: Duration = Duration::from_secs(10);

/// Starts the host unless it runs. Commands that race take turns, so only the first starts one.
pub(super) async fn ensure_running(home: &Home, sockets: &Sockets) -> Result<(), Failure> {
    let path = home.path().join("host.lock");
    let turn = File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::file(path))?;
    if system::connect(&sockets.background()).await?.is_some() {
        return Ok(());
    }
    let failed = |error: &dyn std::fmt::Display| {
        Failure::unavailable(format!("the background host did not start: {error}"))
    };
    let mut command = Command::new(std::env::current_exe().map_err(|error| failed(&error))?);
    command.args(["background", "--json"]).current_dir(home.path()).env("TOOLPAGE_HOME", home.path());
    // Each page brings the proxies of the command that opened it, and must not get this command's instead.
    for name in PASSED_ON.into_iter().filter(|name| is_proxy_variable(name)) {
        command.env_remove(name);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = system::spawn_detached(&mut command).map_err(|error| failed(&error))?;
    let said = child
        .stdout
        .take()
        .and_then(|output| BufReader::new(output).lines().next()?.ok())
        .unwrap_or_default();
    drop(turn);
    if said == READY { Ok(()) } else { Err(failed(&said)) }
}

pub async fn run(home: Home) -> Result<(), Failure> {
    system::detach();
    let mut listener = Listener::bind(&Sockets::of(&home)?.background())?;
    let _ = writeln!(std::io::stdout(), "{READY}");
    let service = Service::for_shell(Handles::Counted(home));
    let Service::Shell(pages) = &*service else { return Ok(()) };
    let interruption = signals::interruption();
    let mut connections = JoinSet::new();
    let mut first_request = Some(Instant::now() + FIRST_REQUEST);
    loop {
        pages.end_unused_browsers().await;
        let open = pages.all();
        if open.is_empty() && connections.is_empty() && first_request.is_none() {
            break;
        }
        let mut closings: JoinSet<()> =
            open.into_iter().map(|page| async move { page.closed().await }).collect();
        tokio::select! {
            stream = listener.accept() => drop(connections.spawn(server::answer(stream, service.clone()))),
            Some(answered) = connections.join_next() => first_request = first_request.filter(|_| matches!(answered, Ok(None))),
            Some(_) = closings.join_next() => {}
            () = sleep_until(first_request.unwrap_or_else(Instant::now)), if first_request.is_some() => first_request = None,
            () = interruption.cancelled() => break,
        }
    }
    drop(listener);
    pages.close_all().await;
    Ok(())
}
