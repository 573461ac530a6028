//! The arguments that several commands share. Their doc comments are the help text.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};
use toolpage_core::Grant;
use toolpage_core::address::parse_origin;
use toolpage_host::{RuntimeChoice, Timing};
use url::Url;

use super::values::{endpoint, profile_name, runtime, seconds, seconds_or_zero};

#[derive(Args)]
pub struct PageArguments {
    /// A URL, a local HTML file or folder, a site's .json manifest, or a handle such as @1
    #[arg(value_hint = ValueHint::AnyPath)]
    pub page: String,
    #[command(flatten)]
    pub timing: TimingFlags,
    #[command(flatten)]
    pub host: HostFlags,
}

#[derive(Args)]
pub struct TimingFlags {
    /// How long a call may take, not counting the wait for a person [default: 30]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How long tools may take to appear [default: 3]
    #[arg(long, value_name = "SECS", value_parser = seconds_or_zero)]
    pub wait: Option<Duration>,
}

impl TimingFlags {
    pub fn timing(&self) -> Timing {
        let usual = Timing::default();
        Timing { timeout: self.timeout.unwrap_or(usual.timeout), wait: self.wait.unwrap_or(usual.wait) }
    }
}

#[derive(Args, Debug, Clone, Default, PartialEq)]
pub struct BrowserFlags {
    /// The browser to run [default: TOOLPAGE_BROWSER, or the fastest one installed]
    #[arg(long, value_name = "PATH", help_heading = "Browser")]
    pub browser: Option<PathBuf>,
    /// Pass this argument to the browser; repeatable
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = "Browser")]
    pub browser_arg: Vec<String>,
}

// What is fixed for a page when it opens. A doc comment here would become help text.
#[derive(Args, Debug, Clone, Default, PartialEq)]
pub struct HostFlags {
    #[command(flatten)]
    pub program: BrowserFlags,
    /// Give the page the browser's own WebMCP or the polyfill [default: auto]
    #[arg(long, value_parser = runtime(), help_heading = "Browser")]
    pub runtime: Option<RuntimeChoice>,
    /// Show the browser's window
    #[arg(long, help_heading = "Browser")]
    pub headed: bool,
    /// Keep cookies and logins in the profile of this name
    #[arg(long, value_name = "NAME", value_parser = profile_name, help_heading = "Browser")]
    pub profile: Option<String>,
    /// Use the running Chromium at this DevTools address or port
    #[arg(long, value_name = "URL", value_parser = endpoint, help_heading = "Browser")]
    #[arg(conflicts_with_all = ["browser", "browser_arg", "headed", "profile"])]
    pub cdp: Option<Url>,
    /// Start no browser, and answer from the files that `toolpage build` wrote
    #[arg(long, conflicts_with_all = ["cdp", "runtime", "headed", "profile"], help_heading = "Browser")]
    pub no_browser: bool,

    /// Refuse pages and tools of any other origin; repeatable
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin, help_heading = "Policy")]
    pub allow_origin: Vec<String>,
    /// Run this tool of this origin without asking; repeatable
    #[arg(long, value_name = "ORIGIN=TOOL", help_heading = "Policy")]
    pub allow_tool: Vec<Grant>,
    /// Ask before every tool that is not read-only
    #[arg(long, help_heading = "Policy")]
    pub ask: bool,
    /// Refuse every tool that is not read-only
    #[arg(long, help_heading = "Policy")]
    pub read_only: bool,
    /// List and call tools that the page marks as debugging
    #[arg(long, help_heading = "Policy")]
    pub debugging_tools: bool,
    /// Append a line of JSON to this file for each call
    #[arg(long, value_name = "FILE", help_heading = "Policy")]
    pub log: Option<PathBuf>,
}
