//! The command line. Its doc comments are the help text.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use toolpage_core::Grant;
use toolpage_core::address::{parse_origin, parse_web};
use toolpage_core::schema::Argument;
use toolpage_host::{RuntimeChoice, Timing};
use url::Url;

/// Use any web page's WebMCP tools from an MCP client or a shell.
///
/// PAGE is a URL (localhost:3000 and example.com count), a local HTML file or folder, a handle from `open`,
/// or the .json manifest of a site that `build` wrote, which needs no browser.
#[derive(Parser)]
#[command(name = "toolpage", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document, failures included
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List a page's tools
    Tools(PageArguments),
    /// Call one of a page's tools
    #[command(
        after_help = "Exit codes: 0 done, 1 failed, 2 invalid, 3 denied, 4 unknown or no page, 5 pending."
    )]
    Call(CallArguments),
    /// Open a page and keep it open between commands
    Open {
        #[command(flatten)]
        page: PageArguments,
        /// Close the page once it has been unused for this long [default: a day]
        #[arg(long, value_name = "SECS", value_parser = seconds)]
        idle: Option<Duration>,
    },
    /// List the open pages
    Pages,
    /// Close an open page
    Close {
        /// Its handle or address; optional while only one page is open
        page: Option<String>,
        /// Close every page
        #[arg(long, conflicts_with = "page")]
        all: bool,
    },
    /// Wait for a pending call, and print how it ended
    Result {
        /// The call's id
        call: String,
    },
    /// Decide on the calls that wait for a person
    Approve {
        /// Only the call with this id
        call: Option<String>,
    },
    /// Sign in to a site in a window, and keep the login in a profile
    Login {
        /// The site's sign-in page
        url: String,
        /// The profile to keep it in, which --profile then uses
        #[arg(long, value_name = "NAME", default_value = "default", value_parser = profile_name)]
        profile: String,
        #[command(flatten)]
        browser: BrowserFlags,
    },
    /// Serve MCP on standard input and output, or over HTTP
    Mcp(McpArguments),
    /// Look at a page's tools, try them and watch their calls, in your own browser
    Inspect(super::commands::inspect::InspectArguments),
    /// Add tools to a built static site
    Build(BuildArguments),
    /// Write a starting toolpage.toml from what is in this folder
    Init {
        /// Print the JSON Schema of toolpage.toml instead
        #[arg(long)]
        schema: bool,
    },
    /// Report what sites say they offer, without a browser
    #[command(
        after_help = "Exit codes: 0 if every site could be looked at, even if it offers nothing; 4 if one could not."
    )]
    Discover(DiscoverArguments),
    /// Lint the tools of a page, a folder or a site
    Check(super::commands::check::CheckArguments),
    /// Run a suite's calls with no model, or compare a page's tools with a snapshot
    Test(Box<super::commands::TestArguments>),
    /// Run a suite of cases with a model, and report how often it makes the right calls
    Eval(Box<super::commands::EvalArguments>),
    /// Print the WebMCP polyfill as a classic script
    Polyfill {
        /// Print it as an ES module
        #[arg(long)]
        module: bool,
        /// Leave out forms and frames
        #[arg(long)]
        core: bool,
    },
    /// Watch two agents book a flight, one by the DOM and one by tools
    Demo(super::commands::demo::DemoArguments),
    /// Check the browser and the set-up
    Doctor(HostFlags),
    /// Run the background host
    #[command(hide = true)]
    Background,
}

#[derive(Args)]
pub struct PageArguments {
    /// A URL, a local HTML file or folder, a site's .json manifest, or a handle such as @1
    pub page: String,
    #[command(flatten)]
    pub timing: TimingFlags,
    #[command(flatten)]
    pub host: HostFlags,
}

#[derive(Args)]
pub struct CallArguments {
    #[command(flatten)]
    pub page: PageArguments,
    /// The tool's name
    pub tool: String,
    /// Its input. Values take their types from the tool's schema; key:=JSON gives a value as it is
    #[arg(value_name = "KEY=VALUE")]
    pub arguments: Vec<Argument>,
    /// The whole input as JSON, or @FILE, or - for standard input
    #[arg(long, value_name = "JSON", conflicts_with = "arguments", help_heading = None)]
    pub input: Option<String>,
    /// Approve this call, with its form and its dialogs
    #[arg(long, short, help_heading = None)]
    pub yes: bool,
}

#[derive(Args)]
pub struct McpArguments {
    /// Pages to open at once, whose tools become MCP tools of their own
    #[arg(value_name = "PAGE")]
    pub pages: Vec<String>,
    /// Cut a result after this many characters; the `result` tool reads the rest
    #[arg(long, value_name = "CHARS", default_value = "20000")]
    pub max_result: std::num::NonZeroUsize,
    /// Serve streamable HTTP at this port or address. The token is TOOLPAGE_TOKEN, or is made up and printed
    #[arg(long, value_name = "ADDR", value_parser = socket_address)]
    pub http: Option<SocketAddr>,
    /// A name by which HTTP clients reach this machine; repeatable
    #[arg(long, value_name = "NAME", requires = "http")]
    pub http_host: Vec<String>,
    /// Let all HTTP clients share pages, cookies and calls
    #[arg(long, requires = "http")]
    pub shared: bool,
    /// Show the agent's pages and calls in the inspector; `toolpage inspect` in a terminal gives its address
    #[arg(long)]
    pub inspect: bool,
    #[command(flatten)]
    pub chat: super::commands::inspect::ChatFlags,
    #[command(flatten)]
    pub timing: TimingFlags,
    #[command(flatten)]
    pub host: HostFlags,
}

#[derive(Args)]
pub struct BuildArguments {
    /// The folder that the site's generator wrote
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// The site's config [default: toolpage.toml here or in DIR, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Change nothing, and fail if a build would
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct DiscoverArguments {
    /// A page, a site or a manifest: a URL, or a local file or folder
    #[arg(value_name = "URL", required = true)]
    pub urls: Vec<String>,
    /// How long each site may take
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = seconds)]
    pub timeout: Duration,
    /// Fetch from no other origin; repeatable
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin)]
    pub allow_origin: Vec<String>,
}

#[derive(Args)]
pub struct TimingFlags {
    /// The deadline of a call [default: 30]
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
    /// An extra argument for the browser; also TOOLPAGE_BROWSER_ARGS, one a line
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = "Browser")]
    pub browser_arg: Vec<String>,
}

// What is fixed for a page when it opens.
#[derive(Args, Debug, Clone, Default, PartialEq)]
pub struct HostFlags {
    #[command(flatten)]
    pub program: BrowserFlags,
    /// Which modelContext the page gets [default: auto]
    #[arg(long, value_parser = runtime(), help_heading = "Browser")]
    pub runtime: Option<RuntimeChoice>,
    /// Show the browser's window
    #[arg(long, help_heading = "Browser")]
    pub headed: bool,
    /// Keep cookies and logins in the profile of this name
    #[arg(long, value_name = "NAME", value_parser = profile_name, help_heading = "Browser")]
    pub profile: Option<String>,
    /// Use the running browser at this DevTools endpoint. A PAGE that is open there is adopted as it is
    #[arg(long, value_name = "URL", value_parser = endpoint, help_heading = "Browser")]
    #[arg(conflicts_with_all = ["browser", "browser_arg", "headed", "profile"])]
    pub cdp: Option<Url>,
    /// Start no browser: run the data tools of a site that `build` wrote from its files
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

const LONGEST_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

fn seconds_or_zero(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, such as 10 or 0.5")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    Some(seconds_or_zero(text)?).filter(|time| !time.is_zero()).ok_or("give more than zero seconds")
}

fn profile_name(text: &str) -> Result<String, &'static str> {
    let is_name = !text.starts_with('.') && toolpage_core::names::is_tool_name(text);
    is_name
        .then(|| text.to_owned())
        .ok_or("a profile's name has letters, digits, '-', '_' and '.', and is not a path")
}

/// A port alone means loopback.
fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = text
        .trim_start_matches("localhost")
        .trim_start_matches(':')
        .parse::<u16>()
        .map(|port| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback
        .or_else(|_| text.parse())
        .map_err(|_| "give a port or an address, such as 8931 or 127.0.0.1:8931")
}

fn endpoint(text: &str) -> Result<Url, &'static str> {
    let socket = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "ws" | "wss"));
    let port = || Url::parse(&format!("http://127.0.0.1:{}", text.parse::<u16>().ok()?)).ok();
    socket
        .or_else(port)
        .or_else(|| parse_web(text).ok())
        .ok_or("give an http or ws URL, such as http://127.0.0.1:9222")
}

fn runtime() -> impl TypedValueParser<Value = RuntimeChoice> {
    PossibleValuesParser::new(["auto", "native", "polyfill"])
        .try_map(|name| serde_json::from_value(name.into()))
}
