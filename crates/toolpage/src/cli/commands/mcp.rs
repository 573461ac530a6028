//! `mcp`: serve a client until it goes.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::sync::Arc;

use clap::{Args, ValueHint};
use toolpage_host::{Handles, Home, Host, random_name};
use toolpage_inspect::Inspector;
use toolpage_mcp::{HttpOptions, HttpServer, NamedPage, ServeOptions};

use super::inspect::{self, ChatFlags};
use super::venue::refuse_handle;
use crate::cli::failure::Failure;
use crate::cli::flags::{HostFlags, TimingFlags};
use crate::cli::service::server::{offer_approvals, only};
use crate::cli::settings::Settings;
use crate::cli::signals;
use crate::cli::values::socket_address;

#[derive(Args)]
pub struct McpArguments {
    /// Pages to open at once, whose tools become MCP tools of their own
    #[arg(value_name = "PAGE", value_hint = ValueHint::AnyPath)]
    pub pages: Vec<String>,
    /// Cut a result after this many characters; the `result` tool reads the rest
    #[arg(long, value_name = "CHARS", default_value = "20000")]
    pub max_result: NonZeroUsize,
    /// Serve streamable HTTP at this port or address, with TOOLPAGE_TOKEN or a printed token
    #[arg(long, value_name = "ADDR", value_parser = socket_address)]
    pub http: Option<SocketAddr>,
    /// Let HTTP clients reach this machine by this name; repeatable
    #[arg(long, value_name = "NAME", requires = "http")]
    pub http_host: Vec<String>,
    /// Let all HTTP clients share pages, cookies and calls
    #[arg(long, requires = "http")]
    pub shared: bool,
    /// Show the agent's pages and calls in the inspector, whose address `toolpage inspect` gives
    #[arg(long)]
    pub inspect: bool,
    #[command(flatten)]
    pub chat: ChatFlags,
    #[command(flatten)]
    pub timing: TimingFlags,
    #[command(flatten)]
    pub host: HostFlags,
}

fn named(text: String) -> Result<NamedPage, Failure> {
    refuse_handle(&text, "an MCP server has pages of its own")?;
    Ok(NamedPage { target: text.parse()?, text })
}

pub async fn run(arguments: McpArguments, home: &Home) -> Result<(), Failure> {
    let http = http_options(&arguments)?;
    let pages = arguments.pages.into_iter().map(named).collect::<Result<_, _>>()?;
    let options =
        ServeOptions { pages, timing: arguments.timing.timing(), max_result: arguments.max_result.get() };
    let settings = Settings::resolve(&arguments.host, home)?;
    let host_options = settings.options(Handles::Counted(home.clone()));
    let expects_browser = match &options.pages[..] {
        [] => !settings.no_browser,
        pages => pages.iter().any(|page| host_options.needs_browser(&page.target)),
    };
    let (host, inspector) = match (arguments.inspect, &arguments.chat.model) {
        (false, None) => (Host::new(host_options)?, None),
        (false, Some(_)) => {
            return Err(Failure::misuse("--model is for the inspector's chat. Add --inspect."));
        }
        (true, _) => {
            let inspector =
                Box::pin(inspect::start(None, host_options, options.timing, &arguments.chat)).await?;
            inspect::announce(&inspector);
            (inspector.host().clone(), Some(inspector))
        }
    };
    let inspector = inspector.as_ref().map(Inspector::url);
    // The browser starts while the client is still initialising. A profile, or a person's own browser,
    // is not taken before it is needed.
    if expects_browser && settings.launch.profile.is_none() && settings.launch.running.is_none() {
        let host = host.clone();
        tokio::spawn(async move { host.warm_up().await });
        tokio::task::yield_now().await;
    }
    let serve = async {
        match http {
            Some(http) => serve_http(host.clone(), options, http, home, inspector).await,
            None => {
                let _approvals = offer_approvals(home, only(&host), inspector)?;
                toolpage_mcp::serve_stdio(host.clone(), options).await.map_err(Failure::misuse)
            }
        }
    };
    let served = signals::interruption().run_until_cancelled(serve).await;
    host.shutdown().await;
    served.unwrap_or(Ok(()))
}

fn http_options(arguments: &McpArguments) -> Result<Option<HttpOptions>, Failure> {
    let Some(address) = arguments.http else { return Ok(None) };
    if arguments.host.profile.is_some() && !arguments.shared {
        return Err(Failure::misuse(
            "every HTTP client would have the logins of --profile. Add --shared if that is what you want.",
        ));
    }
    let token = given_token().unwrap_or_else(|| random_name(40));
    Ok(Some(HttpOptions {
        address,
        token,
        host_names: arguments.http_host.clone(),
        is_shared: arguments.shared,
    }))
}

fn given_token() -> Option<String> {
    Some(std::env::var("TOOLPAGE_TOKEN").ok()?.trim().to_owned()).filter(|token| !token.is_empty())
}

async fn serve_http(
    host: Host,
    options: ServeOptions,
    http: HttpOptions,
    home: &Home,
    inspector: Option<&str>,
) -> Result<(), Failure> {
    let token = if given_token().is_some() { "$TOOLPAGE_TOKEN".to_owned() } else { http.token.clone() };
    let server = HttpServer::bind(host, options, http).await.map_err(Failure::misuse)?;
    let _approvals = offer_approvals(home, Arc::new(server.hosts()), inspector)?;
    eprintln!("Serving MCP at {}\nAuthorization: Bearer {token}", server.url());
    match server.serve().await {}
}
