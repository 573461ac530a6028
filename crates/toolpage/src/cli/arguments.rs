//! The list of commands. Doc comments are the help text, and `docs/cli.md` is made from them.

use std::time::Duration;

use clap::{Parser, Subcommand};
use clap_complete::Shell;

use super::commands::{
    BuildArguments, CallArguments, CheckArguments, DemoArguments, DiscoverArguments, EvalArguments,
    InspectArguments, McpArguments, TestArguments,
};
use super::flags::{BrowserFlags, HostFlags, PageArguments};
use super::values::{profile_name, seconds};

const AFTER_HELP: &str = "\
A PAGE is a URL (localhost:3000 and example.com count), a local HTML file or folder, a handle from
`toolpage open`, or the .json manifest of a site that `toolpage build` wrote, which needs no browser.

Unless a command's help says more, the exit code is 0 for success, 2 for wrong usage or configuration,
and 4 when the browser or the page cannot be had.

Environment:
  TOOLPAGE_BROWSER       The browser to run, as --browser
  TOOLPAGE_BROWSER_ARGS  Arguments for the browser, one a line, as --browser-arg
  TOOLPAGE_HOME          One folder for profiles, sockets and config.toml; `toolpage doctor` prints the usual ones
  TOOLPAGE_TOKEN         The bearer token of `toolpage mcp --http`";

const OUTCOME_CODES: &str =
    "Exit codes: 0 done, 1 failed, 2 invalid, 3 denied, 4 unknown or no page, 5 pending.";

/// Use any web page's WebMCP tools from an MCP client or a shell, and build and test a site's own
#[derive(Parser)]
#[command(name = "toolpage", version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document on standard output, failures included
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List a page's tools
    Tools(PageArguments),
    /// Call one of a page's tools
    #[command(after_help = OUTCOME_CODES)]
    Call(CallArguments),
    /// Keep a page open between commands, and print its handle and tools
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
        /// The page's handle or address; optional while only one page is open
        page: Option<String>,
        /// Close every page
        #[arg(long, conflicts_with = "page")]
        all: bool,
    },
    /// Wait for a pending call, and print how it ended
    #[command(after_help = "The exit code is the outcome's, as for `toolpage call`.")]
    Result {
        /// The id that the pending call gave
        call: String,
    },
    /// Approve or deny the calls that wait for a person
    #[command(after_help = "It needs a terminal, and reaches the open pages and every running MCP server.")]
    Approve {
        /// Ask only about the call with this id
        call: Option<String>,
    },
    /// Sign in to a site in a window, and keep the login in a profile
    Login {
        /// The site's sign-in page
        url: String,
        /// The profile to keep the login in; give other commands the same --profile
        #[arg(long, value_name = "NAME", default_value = "default", value_parser = profile_name)]
        profile: String,
        #[command(flatten)]
        browser: BrowserFlags,
    },
    /// Serve MCP on standard input and output, or over HTTP
    Mcp(McpArguments),
    /// Report the tools that sites say they offer, without a browser
    Discover(DiscoverArguments),
    /// Write a starting toolpage.toml from what is in this folder
    Init {
        /// Print the JSON Schema of toolpage.toml instead
        #[arg(long)]
        schema: bool,
    },
    /// Add tools to a built static site, in place
    Build(BuildArguments),
    /// Lint the tools of a page, a folder or a site
    Check(CheckArguments),
    /// Run a suite's calls with no model, or compare a page's tools with a snapshot
    Test(Box<TestArguments>),
    /// Run a suite with a model, and report how often it makes the right calls
    Eval(Box<EvalArguments>),
    /// Try a page's tools and watch their calls, in your own browser
    Inspect(InspectArguments),
    /// Print the WebMCP polyfill as a classic script
    Polyfill {
        /// Print it as an ES module
        #[arg(long)]
        module: bool,
        /// Leave out forms and frames, for a smaller script
        #[arg(long)]
        core: bool,
    },
    /// Watch two agents book a flight, one by the DOM and one by tools
    Demo(DemoArguments),
    /// Show the browser and folders in use, and prove them by calling a tool
    Doctor(HostFlags),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "For the current bash session, run `source <(toolpage completions bash)`.")]
    Completions {
        /// The shell to complete in
        shell: Shell,
    },
    /// Run the background host
    #[command(hide = true)]
    Background,
}
