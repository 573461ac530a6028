//! The arguments of `eval`. Their doc comments are the help text.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};
use toolpage_eval::evaluation::MOST_RUNS;
use toolpage_eval::model::ModelName;

use crate::cli::flags::{HostFlags, TimingFlags};
use crate::cli::values::{jobs, seconds, up_to};

const MOST_STEPS: u64 = 1_000;

#[derive(Args)]
#[command(
    after_help = "Keys come from OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY. A local server needs none.\n\
    Addresses come from OPENAI_BASE_URL, ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL or OLLAMA_HOST.\n\n\
    Exit codes: 0 the threshold is met, 1 it is not, 2 wrong usage, key or model, 4 the run could not be finished."
)]
pub struct EvalArguments {
    /// A URL, a local HTML file or folder, a site's .json manifest, or a .json file of tools to mock
    #[arg(value_hint = ValueHint::AnyPath)]
    pub page: String,
    /// A JSON file of cases, in the format of webmcp-evals
    pub suite: PathBuf,
    /// The model: openai:NAME, anthropic:NAME, gemini:NAME or ollama:NAME
    #[arg(long, short, value_name = "PROVIDER:NAME")]
    pub model: ModelName,
    /// The provider's address [default: its variable, or else its own]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// How often to run each case
    #[arg(long, value_name = "N", default_value = "1", value_parser = up_to(MOST_RUNS as u64))]
    pub runs: usize,
    /// How many trials run at once [default: 4, or 1 with --profile or --cdp]
    #[arg(long, short, value_name = "N", value_parser = jobs())]
    pub jobs: Option<usize>,
    /// Run only the cases with this text in their name, ignoring case; repeatable
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<String>,
    /// How often the model may be asked in a trial
    #[arg(long, value_name = "N", default_value = "6", value_parser = up_to(MOST_STEPS))]
    pub max_steps: usize,
    /// Show the model this many characters of a result
    #[arg(long, value_name = "CHARS", default_value = "20000")]
    pub max_result: NonZeroUsize,
    /// How long one of the model's answers may take
    #[arg(long, value_name = "SECS", default_value = "300", value_parser = seconds)]
    pub model_timeout: Duration,
    /// Approve every call that the model makes, with its forms and dialogs
    #[arg(long, short)]
    pub yes: bool,
    #[command(flatten)]
    pub timing: TimingFlags,

    /// The share of trials that have to pass, such as 0.9 or 90%
    #[arg(long, value_name = "SHARE", default_value = "100%", value_parser = share, help_heading = "Results")]
    pub threshold: f64,
    /// Write a JSON report
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub report: Option<PathBuf>,
    /// Write a report as one HTML page
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub html: Option<PathBuf>,
    /// Compare each case with this earlier JSON report
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub host: HostFlags,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.parse().ok().map(|number: f64| number / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("give a share such as 0.9 or 90%")
}
