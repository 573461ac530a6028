//! Lists a page's tools and searches for flights: `cargo run --example flights -- examples/flights`.

use serde_json::json;
use toolpage::{CallOptions, Host, Options, Timing};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = std::env::args().nth(1).ok_or("name the flights page")?.parse()?;
    let host = Host::new(Options::default())?;
    let page = host.open(&target, Timing::default()).await?;
    for tool in page.listing().await?.tools.iter() {
        println!("{}{}", tool.name, tool.input_schema.signature());
    }

    let input = json!({"origin": "BOG", "destination": "MAD", "date": "2027-03-15"});
    let reply = page.call("search_flights", input, CallOptions::default()).await;
    match (reply.value, reply.error) {
        (Some(value), None) => println!("{}", value.pretty()),
        (_, error) => println!("{}: {}", reply.outcome.name(), error.unwrap_or_default()),
    }
    host.shutdown().await;
    Ok(())
}
