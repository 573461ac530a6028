//! `check`: lints the tools of a page, a folder or a site.

mod config;
mod findings;
mod rules;

use std::num::NonZeroUsize;
use std::path::Path;

use clap::{Args, ValueHint};
use toolpage_check::gather::{Plan, Scope, VisitError, gather};
use toolpage_core::text::counted;
use toolpage_host::{Error, Handles, Home, Host, Target, WriteGuard};

pub use config::nearby_settings;

use super::venue::refuse_handle;
use crate::cli::failure::Failure;
use crate::cli::flags::{HostFlags, TimingFlags};
use crate::cli::output::{Output, say};
use crate::cli::settings::Settings;
use crate::cli::{progress, signals};
use findings::FindingsArguments;

const PAGES_OF_A_CRAWL: usize = 1_000;

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 passed, 1 a finding as severe as --fail-on, 2 wrong usage or config, 4 no browser or no page."
)]
pub struct CheckArguments {
    /// A URL or an HTML file, or a folder for every page in it
    #[arg(required_unless_present_any = ["explain", "list_rules"], value_hint = ValueHint::AnyPath)]
    page: Option<String>,
    /// Also check the pages that links and sitemaps lead to, within the origin
    #[arg(long)]
    crawl: bool,
    /// Visit no more pages than this [default: 1000 with --crawl, and all of a folder]
    #[arg(long, value_name = "COUNT")]
    max_pages: Option<NonZeroUsize>,
    /// Also call the read-only tools, with their write requests blocked
    #[arg(long, conflicts_with = "cdp")]
    probe: bool,
    #[command(flatten)]
    timing: TimingFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    findings: FindingsArguments,
}

pub async fn run(arguments: &CheckArguments, home: &Home, output: &Output) -> Result<u8, Failure> {
    match check(arguments, home, output).await {
        Err(failure) if arguments.findings.is_json() => Ok(Output::new(true).failure(&failure, false)),
        result => result,
    }
}

fn target_and_scope(page: &str, crawl: bool) -> Result<(Target, Scope), Failure> {
    refuse_handle(page, "check has to see a page load")?;
    if crawl || !Path::new(page).is_dir() {
        return Ok((page.parse()?, if crawl { Scope::Crawl } else { Scope::Page }));
    }
    let root = Path::new(page).canonicalize().map_err(Error::file(page))?;
    let files = toolpage_site::html_files(&root).map_err(Failure::misuse)?;
    let none = || {
        Failure::misuse(format!("{page} has no HTML files. Give the folder that the site's generator wrote."))
    };
    let file = files.iter().find(|file| *file == "index.html").or(files.first()).ok_or_else(none)?.clone();
    Ok((Target::Local { root, file, suffix: String::new() }, Scope::Files(files)))
}

async fn check(arguments: &CheckArguments, home: &Home, output: &Output) -> Result<u8, Failure> {
    let CheckArguments { page, crawl, max_pages, probe, timing, host, findings } = arguments;
    if findings.print_manual(output) {
        return Ok(0);
    }
    let page = page.as_deref().unwrap_or_default();
    let judge = findings.judge(page)?;
    let (target, scope) = target_and_scope(page, *crawl)?;
    let mut options = Settings::resolve(host, home)?.options(Handles::Local);
    if !options.needs_browser(&target) {
        return Err(Failure::misuse(
            "check looks at what a page really registers, so it needs a page and a browser. `toolpage discover` reads a manifest alone.",
        ));
    }
    // The host itself then refuses a tool that has lost its hint since it was listed.
    options.policy.read_only = true;
    let probe = probe.then(WriteGuard::default);
    let host = Host::auditing(options, probe.clone())?;

    let bar = progress::bar("{bar:40} {pos}/{len} {msg}");
    let progress = |what, done, known| {
        bar.set_length(known as u64);
        bar.set_position(done as u64);
        bar.set_message(what);
    };
    let max_pages = max_pages.map_or(if *crawl { PAGES_OF_A_CRAWL } else { usize::MAX }, usize::from);
    let plan = Plan { target, scope, max_pages, timing: timing.timing(), probe, progress: &progress };
    let gathered = signals::interruption().run_until_cancelled(gather(&host, &plan)).await;
    host.shutdown().await;
    bar.finish_and_clear();

    let gathered =
        gathered.ok_or_else(|| Failure::unavailable("the check was interrupted."))?.map_err(|error| {
            match error {
                VisitError::Host(error) => error.into(),
                silent => Failure::unavailable(silent),
            }
        })?;
    if gathered.is_cut_short {
        say(
            "note",
            &format!(
                "Stopped after {}, and the site has more. Raise --max-pages.",
                counted(max_pages, "page")
            ),
        );
    }
    let mut report = judge.lint(&gathered.evidence);
    let sources = gathered.sources(&mut report).await;
    Ok(judge.print(&report, &sources, output))
}
