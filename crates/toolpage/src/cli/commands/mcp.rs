//! `mcp`: serve a client until it goes.

use std::sync::Arc;

use toolpage_host::{Handles, Home, Host};
use toolpage_mcp::{NamedPage, ServeOptions};

use super::venue::is_handle;
use crate::cli::arguments::McpArguments;
use crate::cli::failure::Failure;
use crate::cli::service::server::offer_approvals;
use crate::cli::settings::Settings;
use crate::cli::signals;

fn named(text: String) -> Result<NamedPage, Failure> {
    if is_handle(&text) {
        return Err(Failure::misuse(format!(
            "{text} belongs to the background host, and an MCP server has pages of its own. Name the page's address."
        )));
    }
    Ok(NamedPage { target: text.parse()?, text })
}

pub async fn run(arguments: McpArguments, home: &Home) -> Result<(), Failure> {
    let pages = arguments.pages.into_iter().map(named).collect::<Result<_, _>>()?;
    let options =
        ServeOptions { pages, timing: arguments.timing.timing(), max_result: arguments.max_result.get() };
    let settings = Settings::resolve(&arguments.host, home)?;
    let host = Host::new(settings.options(Handles::Counted(home.clone())))?;
    // The browser starts while the client is still initialising. A profile is not taken before it is needed.
    if settings.launch.profile.is_none() {
        let host = host.clone();
        tokio::spawn(async move { host.warm_up().await });
        tokio::task::yield_now().await;
    }
    let hosts = vec![host.clone()];
    let approvals = offer_approvals(home, Arc::new(move || hosts.clone()))?;
    let served =
        signals::interruption().run_until_cancelled(toolpage_mcp::serve_stdio(host.clone(), options)).await;
    drop(approvals);
    host.shutdown().await;
    served.unwrap_or(Ok(())).map_err(Failure::misuse)
}
