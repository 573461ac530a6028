//! `inspect`: show a page's tools and calls in the person's own browser, or find an inspector that is running.

use std::io::IsTerminal;
use std::time::Duration;

use clap::{Args, ValueHint};
use serde_json::json;
use tokio_util::sync::CancellationToken;
use toolpage_eval::model::{Model, ModelName};
use toolpage_host::{Handles, Home, Options, Target, Timing};
use toolpage_inspect::{Error, Inspector};

use super::check::nearby_settings;
use super::venue::refuse_handle;
use crate::cli::desktop::open_privately;
use crate::cli::failure::Failure;
use crate::cli::flags::{HostFlags, TimingFlags};
use crate::cli::output::{Output, say};
use crate::cli::prompt::has_terminal;
use crate::cli::service::server::{offer_approvals, only};
use crate::cli::service::{Connection, Request};
use crate::cli::settings::Settings;
use crate::cli::signals;
use crate::cli::values::seconds;

#[derive(Args)]
pub struct InspectArguments {
    /// A URL, a local HTML file or folder, or a site's .json manifest. Without one, list the running inspectors
    #[arg(value_hint = ValueHint::AnyPath)]
    page: Option<String>,
    /// Only print the address, without opening a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    chat: ChatFlags,
    #[command(flatten)]
    timing: TimingFlags,
    #[command(flatten)]
    host: HostFlags,
}

#[derive(Args)]
pub struct ChatFlags {
    /// Give the inspector a chat with openai:NAME, anthropic:NAME, gemini:NAME or ollama:NAME
    #[arg(long, short, value_name = "PROVIDER:NAME")]
    pub model: Option<ModelName>,
    /// The provider's address, as for `toolpage eval`
    #[arg(long, value_name = "URL", requires = "model")]
    base_url: Option<String>,
    /// How long one of the model's answers may take
    #[arg(long, value_name = "SECS", default_value = "300", value_parser = seconds, requires = "model")]
    model_timeout: Duration,
}

/// Starts an inspector of one `page`, or else of an agent's.
pub async fn start(
    page: Option<&str>,
    options: Options,
    timing: Timing,
    chat: &ChatFlags,
) -> Result<Inspector, Failure> {
    let model = chat.model.clone().map(|name| Model::new(name, chat.base_url.as_deref(), chat.model_timeout));
    let settings = toolpage_inspect::Settings {
        page: page.map(str::parse).transpose()?,
        timing,
        check: page.map(nearby_settings).transpose()?.unwrap_or_default(),
        model: model.transpose().map_err(Failure::misuse)?,
    };
    Inspector::start(options, settings).await.map_err(|error| match error {
        Error::Host(error) => error.into(),
        error => Failure::unavailable(error),
    })
}

/// Tells where an MCP server's inspector is. What is not a terminal may be a log that the agent can read.
pub fn announce(inspector: &Inspector) {
    if std::io::stderr().is_terminal() {
        eprintln!("The inspector is at {}", inspector.url());
    } else {
        eprintln!("The inspector is running. For its address, run `toolpage inspect` in a terminal.");
    }
}

pub async fn run(arguments: InspectArguments, home: &Home, output: &Output) -> Result<(), Failure> {
    let Some(page) = &arguments.page else { return list(arguments.no_open, home, output).await };
    refuse_handle(page, "inspect has to see a page load")?;
    let (target, timing): (Target, _) = (page.parse()?, arguments.timing.timing());
    let options = Settings::resolve(&arguments.host, home)?.options(Handles::Local);
    let inspector = start(Some(page), options, timing, &arguments.chat).await?;
    let (host, url) = (inspector.host(), inspector.url());
    let serve = async {
        host.open(&target, timing).await?;
        let _approvals = offer_approvals(home, only(host), Some(url))?;
        output.print(&json!({"url": url}), || {
            eprintln!("The inspector is at {url}\nPress Ctrl-C to stop.");
            None
        });
        let _way_in = (!arguments.no_open).then(|| open_privately(url));
        while let Some(open) = host.pages().first() {
            open.closed().await;
        }
        // The timeline matters most after a crash, so only Ctrl-C ends it.
        say("note", "The page has crashed or closed. The timeline is kept, and Reload opens the page again.");
        std::future::pending().await
    };
    let served = signals::interruption().run_until_cancelled(serve).await;
    host.shutdown().await;
    served.unwrap_or(Ok(()))
}

async fn list(no_open: bool, home: &Home, output: &Output) -> Result<(), Failure> {
    // Whoever has an inspector's address can approve calls.
    if !has_terminal() {
        return Err(Failure::misuse(
            "give a PAGE to inspect. The addresses of running inspectors are for a person, so listing them needs a terminal.",
        ));
    }
    let (mut urls, never) = (Vec::new(), CancellationToken::new());
    for connection in Connection::all(home)? {
        urls.extend(
            connection.ask::<Option<String>>(Request::Inspector, &never).await.ok().flatten().flatten(),
        );
    }
    output.print(&json!({"inspectors": urls}), || {
        let none = "No inspector is running. Give a PAGE, or start `toolpage mcp --inspect`.";
        Some(if urls.is_empty() { none.to_owned() } else { urls.join("\n") })
    });
    let interruption = signals::interruption();
    if let [only] = &urls[..]
        && let Some(way_in) = (!no_open).then(|| open_privately(only)).flatten()
    {
        eprintln!("Opening it in your browser. Once it is there, Ctrl-C is safe.");
        interruption.run_until_cancelled(way_in).await;
    }
    Ok(())
}
