//! Finding a browser and starting it so that nothing of it outlives us.

mod chromium;
mod find;
mod firefox;
mod process;
mod profile;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::PathBuf;

pub use find::{Installed, installed};
pub(crate) use process::{Channel, Process};
pub use system::is_root;

/// Which browser to start, and how.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Launch {
    /// The browser's path or command name. Without one, the fastest suitable browser is found.
    pub browser: Option<PathBuf>,
    /// More arguments. Feature lists are merged with ours.
    pub arguments: Vec<String>,
    /// Variables to set for the browser, beside this process's own.
    pub environment: Vec<(String, String)>,
    /// Leave the browser's own WebMCP off.
    pub without_webmcp: bool,
    /// Show a window.
    pub headed: bool,
    /// Some origins will be refused. The headless shell, whose prefetching cannot be turned off, is then the last choice.
    pub refuses_origins: bool,
    /// A profile folder to keep. Without one, the profile is thrown away.
    pub profile: Option<PathBuf>,
    /// The DevTools endpoint of a running browser to use instead, which makes the rest meaningless.
    pub running: Option<url::Url>,
}

impl Launch {
    /// The browser that would be started.
    pub fn choose(&self) -> Result<Installed, crate::Error> {
        let needs_full_browser = self.headed || self.profile.is_some();
        find::choose(self.browser.as_deref(), needs_full_browser || self.refuses_origins)
            .or_else(|_| find::choose(self.browser.as_deref(), needs_full_browser))
    }
}

/// A browser runs strangers' code and writes crash reports, so it gets no model provider's key.
fn command(program: &std::path::Path) -> tokio::process::Command {
    let mut command = tokio::process::Command::new(program);
    for name in toolpage_core::keys::variables() {
        command.env_remove(name);
    }
    command
}
