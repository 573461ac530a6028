//! Shows an address in the person's own browser.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use tokio_util::task::AbortOnDropHandle;

/// How long a browser has to read the file that leads it to the inspector.
const OPENING: Duration = Duration::from_secs(20);

/// Asks the default browser to open `url`, if there is a display. It does not wait and may come to nothing, so
/// the caller also gives the person the address. Returns whether it asked.
pub fn open_in_browser(url: &str) -> bool {
    if !has_display() {
        return false;
    }
    let launchers = open::commands(url);
    // Some launchers last as long as the browser does.
    std::thread::spawn(move || {
        launchers.into_iter().find_map(|mut launcher| {
            // Ctrl-C is for us, and must not close the person's browser.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut launcher, 0);
            // Our own streams may carry MCP.
            launcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().ok()
        })
    });
    true
}

/// Other users can read a command line, so the browser is given a file of ours that leads on to `url`.
/// The file goes when the result ends or is dropped.
pub fn open_privately(url: &str) -> Option<AbortOnDropHandle<()>> {
    let mut file = tempfile::Builder::new().prefix("toolpage-").suffix(".html").tempfile().ok()?;
    write!(file, r#"<!doctype html><meta http-equiv="refresh" content="0;url={url}">"#).ok()?;
    open_in_browser(url::Url::from_file_path(file.path()).ok()?.as_str()).then(|| {
        AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::time::sleep(OPENING).await;
            drop(file);
        }))
    })
}

/// With no display, a launcher would start a text browser in our terminal.
fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].into_iter().any(is_set)
}
