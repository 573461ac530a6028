//! `discover`: what sites say that they offer.

use std::time::Duration;

use clap::Args;
use serde_json::json;
use toolpage_core::address::parse_origin;
use toolpage_core::claims::ClaimedTool;
use toolpage_core::text::{clip, counted, printable, quote};
use toolpage_host::{Discovery, FoundManifest, Handles, Home, Host, Target};

use crate::cli::failure::{Failure, UNAVAILABLE};
use crate::cli::flags::HostFlags;
use crate::cli::output::Output;
use crate::cli::settings::Settings;
use crate::cli::values::seconds;

const LONGEST_WORDS: usize = 300;

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 if every site could be looked at, even if it offers nothing; 4 if one could not."
)]
pub struct DiscoverArguments {
    /// A page, a site or a manifest: a URL, or a local file or folder
    #[arg(value_name = "URL", required = true)]
    pub urls: Vec<String>,
    /// How long each site may take
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = seconds)]
    pub timeout: Duration,
    /// Fetch only from this origin; repeatable
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin)]
    pub allow_origin: Vec<String>,
}

pub async fn run(arguments: DiscoverArguments, home: &Home, output: &Output) -> Result<u8, Failure> {
    let DiscoverArguments { urls, timeout, allow_origin } = arguments;
    let settings = Settings::resolve(&HostFlags { allow_origin, ..HostFlags::default() }, home)?;
    let mut named: Vec<_> = urls.iter().map(|url| url.parse::<Target>()).collect();
    // One slip in a list must not cost the rest of it.
    if named.iter().all(Result::is_err) {
        named.remove(0)?;
    }
    let targets: Vec<_> = named.iter().flatten().cloned().collect();
    let mut found =
        Host::new(settings.options(Handles::Local))?.discover(&targets, timeout).await.into_iter();
    let report = |(url, named): (String, Result<_, toolpage_host::Error>)| match named {
        Ok(_) => found.next(),
        Err(error) => Some(Discovery { url, error: Some(error.to_string()), ..Discovery::default() }),
    };
    let sites: Vec<_> = urls.into_iter().zip(named).filter_map(report).collect();
    output.print(&json!({"sites": sites}), || {
        Some(sites.iter().map(|site| site_text(site, output)).collect::<Vec<_>>().join("\n\n"))
    });
    Ok(if sites.iter().any(|site| site.error.is_some()) { UNAVAILABLE } else { 0 })
}

/// The site's words on one line, so that they cannot pass for a line of ours.
fn words(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("  {}", quote(&clip(text, LONGEST_WORDS))) }
}

fn site_text(site: &Discovery, output: &Output) -> String {
    let verdict = match &site.error {
        Some(error) => format!("error: {error}"),
        None if site.is_empty() => {
            "none: no manifest and no form tool. Its scripts may still register tools; `toolpage tools` shows them."
                .to_owned()
        }
        None => "claims this, which `toolpage tools` can check:".to_owned(),
    };
    let manifests = site.manifests.iter().flat_map(manifest_lines);
    let forms = site.forms.iter().map(|form| format!("form {}{}", form.name, words(&form.description)));
    let notes = site.notes.iter().map(|note| format!("note: {note}"));
    let head = format!("{}  {}", output.bold(&printable(&site.url)), printable(&verdict));
    manifests.chain(forms).chain(notes).fold(head, |text, line| text + "\n  " + &printable(&line))
}

fn manifest_lines(manifest: &FoundManifest) -> Vec<String> {
    let FoundManifest { location, aliases, claims, command } = manifest;
    let count = counted(manifest.tool_count(), "tool");
    let tool = |tool: &ClaimedTool| {
        format!("  {}  [{}]{}", tool.signature(), tool.place(), words(&tool.description))
    };
    [format!("manifest {} ({}){}  {count}", location.url, location.found_by.words(), words(&claims.name))]
        .into_iter()
        .chain(aliases.iter().map(|alias| format!("  also at {} ({})", alias.url, alias.found_by.words())))
        .chain(claims.servers.iter().map(|server| format!("  MCP server{}", words(server))))
        .chain(claims.tools.iter().map(tool))
        .chain(command.iter().map(|command| format!("  With no browser: {command}")))
        .collect()
}
