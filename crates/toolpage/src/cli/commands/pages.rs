//! `tools`, `open`, `pages` and `close`.

use std::time::Duration;

use serde_json::json;
use tokio_util::sync::CancellationToken;
use toolpage_core::limits;
use toolpage_core::text::{counted, printable};
use toolpage_host::{Error, Home};

use super::venue::{Venue, is_handle, open_request};
use crate::cli::failure::Failure;
use crate::cli::flags::PageArguments;
use crate::cli::output::Output;
use crate::cli::service::{Connection, OpenPage, Request};
use crate::cli::signals;

const NONE_OPEN: &str = "No page is open.";

pub async fn tools(arguments: &PageArguments, home: &Home, output: &Output) -> Result<(), Failure> {
    let mut venue = Venue::reach(arguments, home).await?;
    let listing = match venue.listing.take() {
        Some(listing) => listing,
        None => {
            venue
                .ask(Request::Tools {
                    page: venue.page.clone(),
                    named: venue.named.clone(),
                    timing: arguments.timing.timing(),
                })
                .await?
        }
    };
    output.listing(&listing);
    venue.leave(false).await;
    Ok(())
}

pub async fn open(
    arguments: &PageArguments,
    idle: Option<Duration>,
    home: &Home,
    output: &Output,
) -> Result<(), Failure> {
    if is_handle(&arguments.page) {
        return tools(arguments, home, output).await;
    }
    let request = open_request(arguments, home, idle.or(Some(limits::UNUSED_PAGE)))?;
    output.listing(&Connection::ask_background(home, request, &signals::interruption()).await?);
    Ok(())
}

async fn ask(request: Request, home: &Home) -> Result<Option<Vec<OpenPage>>, Failure> {
    Connection::background(home)?.ask(request, &CancellationToken::new()).await
}

pub async fn list(home: &Home, output: &Output) -> Result<(), Failure> {
    let pages = ask(Request::Pages, home).await?.unwrap_or_default();
    let line = |page: &OpenPage| {
        format!("{}  {}  {}", output.bold(&page.page), printable(&page.url), counted(page.tools, "tool"))
    };
    output.print(&json!({"pages": pages}), || {
        Some(if pages.is_empty() {
            NONE_OPEN.to_owned()
        } else {
            pages.iter().map(line).collect::<Vec<_>>().join("\n")
        })
    });
    Ok(())
}

pub async fn close(page: Option<String>, all: bool, home: &Home, output: &Output) -> Result<(), Failure> {
    let request = if all { Request::CloseAll } else { Request::Close { page: page.clone() } };
    let closed = match (ask(request, home).await?, page) {
        (None, Some(handle)) => return Err(Error::NoSuchPage { handle, open: Vec::new() }.into()),
        (closed, _) => closed.unwrap_or_default(),
    };
    let handles: Vec<_> = closed.into_iter().map(|page| page.page).collect();
    output.print(&json!({"closed": handles}), || {
        Some(if handles.is_empty() {
            NONE_OPEN.to_owned()
        } else {
            format!("Closed {}.", handles.join(", "))
        })
    });
    Ok(())
}
