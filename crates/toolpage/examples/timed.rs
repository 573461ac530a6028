//! The library's side of `bench/all.mjs`: answers one request a line, and times the library's own part of each.

use std::error::Error;
use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, stdin};
use toolpage::{CallOptions, Host, Launch, Options, Timing};

#[derive(Deserialize)]
struct Line {
    id: u64,
    #[serde(flatten)]
    request: Request,
}

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "lowercase")]
enum Request {
    Open { url: String },
    Call { page: String, tool: String, input: Value },
    Close { page: String },
    Discover { url: String },
}

async fn answer(host: &Host, request: Request) -> Result<Value, Box<dyn Error>> {
    let began = Instant::now();
    let milliseconds = || began.elapsed().as_secs_f64() * 1000.0;
    Ok(match request {
        Request::Open { url } => {
            let listing = host.open(&url.parse()?, Timing::default()).await?.listing().await?;
            json!({"ms": milliseconds(), "output": listing})
        }
        Request::Call { page, tool, input } => {
            let reply = host.page(Some(&page))?.call(&tool, input, CallOptions::default()).await;
            json!({"ms": milliseconds(), "output": reply})
        }
        Request::Close { page } => {
            host.page(Some(&page))?.close();
            json!({"ms": milliseconds()})
        }
        Request::Discover { url } => {
            let sites = host.discover(&[url.parse()?], Timing::default().timeout).await;
            json!({"ms": milliseconds(), "output": {"sites": sites}})
        }
    })
}

/// Takes the browser, and then its arguments.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let launch =
        Launch { browser: words.next().map(Into::into), arguments: words.collect(), ..Launch::default() };
    let host = Host::new(Options { launch, ..Options::default() })?;
    let mut lines = BufReader::new(stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        let Line { id, request } = serde_json::from_str(&line)?;
        println!("{}", json!({"id": id, "result": answer(&host, request).await?}));
    }
    host.shutdown().await;
    Ok(())
}
