//! The half of `check` that needs no browser: which rules run, and how their findings are printed.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use toolpage_check::evidence::Evidence;
use toolpage_check::render::{self, Sources};
use toolpage_check::{Report, Rule, Settings, Severity};
use toolpage_site::check_config::Level;

use super::config::{self, settings, severity};
use super::rules::{self, rule};
use crate::cli::failure::{FINDINGS, Failure};
use crate::cli::output::Output;

#[derive(Args)]
#[command(next_help_heading = "Findings")]
pub struct FindingsArguments {
    /// Run only these comma-separated rules, even those that are off
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    select: Vec<&'static Rule>,
    /// Turn these comma-separated rules off
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    ignore: Vec<&'static Rule>,
    /// The least severity that gives exit code 1 [default: error]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    /// How to print the findings
    #[arg(long, default_value = "terminal", conflicts_with = "json")]
    format: Format,
    /// Read the check table of this config [default: toolpage.toml, here or in the folder checked]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print what a rule finds, why, and the fix; needs no PAGE
    #[arg(long, value_name = "RULE", value_parser = rule)]
    explain: Option<&'static Rule>,
    /// Print every rule with its default severity; needs no PAGE
    #[arg(long)]
    list_rules: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Note,
    Off,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Terminal,
    Json,
    Sarif,
    Github,
}

impl FindingsArguments {
    /// Whether `--format` asks for what `--json` does, failures included.
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Answers `--explain` or `--list-rules`. Returns false if neither was given.
    pub fn print_manual(&self, output: &Output) -> bool {
        if let Some(rule) = self.explain {
            rules::explain(rule, output);
        } else if self.list_rules {
            rules::list(output);
        }
        self.explain.is_some() || self.list_rules
    }

    /// Reads the config, so that a mistake in it is told before a browser starts. `page` is as the user gave it.
    pub fn judge(&self, page: &str) -> Result<Judge, Failure> {
        let config = config::read(self.config.as_deref(), page)?;
        let fail_on = severity(match self.fail_on {
            Some(FailOn::Error) => Level::Error,
            Some(FailOn::Warning) => Level::Warning,
            Some(FailOn::Note) => Level::Note,
            Some(FailOn::Off) => Level::Off,
            None => config.fail_on.unwrap_or(Level::Error),
        });
        let mut settings = settings(config);
        if !self.select.is_empty() {
            settings.select(&self.select.iter().map(|rule| rule.name).collect::<Vec<_>>());
        }
        settings.severities.extend(self.ignore.iter().map(|rule| (rule.name.to_owned(), None)));
        Ok(Judge { settings, fail_on, format: self.format })
    }
}

/// The config and the flags together.
pub struct Judge {
    settings: Settings,
    fail_on: Option<Severity>,
    format: Format,
}

impl Judge {
    pub fn lint(&self, evidence: &Evidence) -> Report {
        toolpage_check::lint(evidence, &self.settings)
    }

    /// Returns the exit code. Of `sources`, only those at a finding's `url` or among its `pages` are used.
    pub fn print(&self, report: &Report, sources: &Sources, output: &Output) -> u8 {
        match self.format {
            Format::Terminal => {
                output.print(report, || Some(render::terminal(report, sources, output.is_styled())))
            }
            Format::Github => output.print(report, || Some(render::github(report, sources))),
            Format::Json => Output::new(true).print(report, || None),
            Format::Sarif => Output::new(true).print(&render::sarif(report, sources), || None),
        }
        if self.fail_on.is_some_and(|severity| report.has(severity)) { FINDINGS } else { 0 }
    }
}
