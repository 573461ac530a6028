//! `demo`: serves the flights app and its two scripted agents to the person's own browser.

use std::collections::HashMap;

use clap::Args;
use serde_json::json;
use toolpage_host::{EmbeddedSite, polyfill};

use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::{desktop, signals};

const SITE: &str = include_str!("../../../assets/demo/site.json");

#[derive(Args)]
pub struct DemoArguments {
    /// Serve on this port of 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub async fn run(arguments: &DemoArguments, output: &Output) -> Result<(), Failure> {
    let mut files: HashMap<String, String> =
        serde_json::from_str(SITE).expect("the bundler writes this shape");
    files.insert("polyfill.js".to_owned(), polyfill(false, true).to_owned());
    let interruption = signals::interruption();
    let port = arguments.port.unwrap_or(0);
    let site = EmbeddedSite::serve(files, port).await.map_err(|error| {
        Failure::misuse(format!("Cannot listen on port {port}: {error}. Choose another with --port."))
    })?;
    output.print(&json!({"url": site.url}), || {
        Some(format!("The demo is at {}\nPress Ctrl-C to stop.", output.bold(&site.url)))
    });
    if !arguments.no_open {
        desktop::open_in_browser(&site.url);
    }
    interruption.cancelled().await;
    Ok(())
}
