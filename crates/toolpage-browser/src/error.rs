//! Why the browser could not do something, with the next step.

use std::io;
use std::path::PathBuf;

use toolpage_core::text::{clip, quote};

/// A browser that cannot be had, or a command that it did not carry out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No known browser is installed.
    #[error(
        "no browser was found. Install Chrome, Chromium, Edge, Brave or Firefox (on Debian: apt install chromium), \
         or name one with --browser or TOOLPAGE_BROWSER."
    )]
    NoBrowser,
    /// Only the headless shell is at hand, and a window or a profile was asked for.
    #[error(
        "the headless shell cannot show a window or keep a profile. Install Chrome or Chromium, or name one with --browser."
    )]
    NeedsFullBrowser,
    /// The named browser does not exist.
    #[error("there is no browser at {}. Correct --browser or TOOLPAGE_BROWSER; `toolpage doctor` lists those installed.", .0.display())]
    NoSuchBrowser(PathBuf),
    /// The browser's process could not be made.
    #[error("the browser {} could not be run: {source}. `toolpage doctor` lists those installed.", path.display())]
    Spawn {
        /// The program.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The profile's folder could not be made.
    #[error("the browser's profile could not be made in {}: {source}. Point TMPDIR or TOOLPAGE_HOME at a writable folder.", path.display())]
    Profile {
        /// Where it was to be.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// Another process has the named profile.
    #[error(
        "the profile {0} is in use by another Toolpage process. Close its window, its pages (`toolpage close --all`) \
         or its MCP server, or use another profile."
    )]
    ProfileInUse(String),
    /// The browser's sandbox cannot start on this system.
    #[error(
        "the browser's sandbox cannot start here. On Debian: apt install chromium-sandbox. On Ubuntu 23.10 and later: \
         use Google Chrome's own package, or give the browser an AppArmor profile that allows `userns`. In a container: \
         allow user namespaces in its seccomp profile. For pages that you trust, --browser-arg=--no-sandbox turns the \
         sandbox off."
    )]
    Sandbox,
    /// A window was asked for where there is no display.
    #[error("there is no display to show a window on. Run this on a desktop, or under xvfb-run.")]
    NoDisplay,
    /// The browser ended or hung while starting.
    #[error("the browser {} did not start. `toolpage doctor` lists those installed. It said: {said}", path.display())]
    DidNotStart {
        /// The program.
        path: PathBuf,
        /// The end of its error output.
        said: String,
    },
    /// No browser answers at the endpoint that was named.
    #[error(
        "no browser can be reached at {endpoint}: {reason}. Start one with --remote-debugging-port and \
         --enable-features=WebMCP, or correct --cdp."
    )]
    Unreachable {
        /// Its origin.
        endpoint: String,
        /// What went wrong.
        reason: String,
    },
    /// The browser, the tab or the frame has gone.
    #[error("the browser or the tab has gone. Open the page again.")]
    Gone,
    /// The browser refused a command.
    #[error("the browser refused a command: {0}")]
    Refused(String),
    /// The preloaded script threw.
    #[error("the page has broken Toolpage's script: {0}")]
    Script(String),
    /// A [`WriteGuard`](crate::WriteGuard) was asked for where it would not hold.
    #[error(
        "Firefox cannot block every write request, which --probe relies on. Name a Chromium with --browser."
    )]
    CannotBlockWrites,
}

impl Error {
    pub(crate) fn script(thrown: &str) -> Self {
        Self::Script(quote(&clip(thrown, 200)))
    }
}
