//! The command line of `test`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::cli::flags::{HostFlags, TimingFlags};
use crate::cli::values;

/// A case spends much of its time waiting, but each has a renderer of its own.
const USUAL_JOBS: std::ops::RangeInclusive<usize> = 2..=8;

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 passed, 1 a case failed or the snapshot differs, 2 wrong usage or a bad file, \
    4 no page or interrupted.",
    mut_arg("wait", |wait| wait.help("How long a call waits for its tool to appear [default: 5]"))
)]
pub struct TestArguments {
    /// A URL, a local HTML file or folder, or a site's .json manifest
    #[arg(value_hint = ValueHint::AnyPath)]
    pub page: String,
    /// JSON files of cases, in the format of webmcp-evals
    #[arg(value_name = "SUITE", required_unless_present = "snapshot")]
    pub suites: Vec<PathBuf>,
    /// Run only the cases with this text in their name, ignoring case; repeatable
    #[arg(long, value_name = "TEXT", requires = "suites")]
    pub filter: Vec<String>,
    /// How many cases run at once [default: one for each core, from 2 to 8]
    #[arg(long, short, value_name = "N", value_parser = values::jobs())]
    jobs: Option<usize>,
    /// Approve the suite's calls, with their forms and dialogs
    #[arg(long, short)]
    pub yes: bool,
    /// Do not first make the calls that are in a case's messages
    #[arg(long)]
    pub no_replay: bool,
    /// Compare the page's tools with this file, or write it if it is absent
    #[arg(long, value_name = "FILE")]
    pub snapshot: Option<PathBuf>,
    /// Accept the differences, and write the snapshot again
    #[arg(long, requires = "snapshot")]
    pub update: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the report that --json prints
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub timing: TimingFlags,
    #[command(flatten)]
    pub host: HostFlags,
}

impl TestArguments {
    /// Cases that share a profile's cookies and storage take turns, unless told otherwise.
    pub fn jobs(&self, shares_profile: bool) -> NonZeroUsize {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let usual = if shares_profile { 1 } else { cores.clamp(*USUAL_JOBS.start(), *USUAL_JOBS.end()) };
        NonZeroUsize::new(self.jobs.unwrap_or(usual)).unwrap_or(NonZeroUsize::MIN)
    }
}
