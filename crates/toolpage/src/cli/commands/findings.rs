//! The half of `check` that needs no browser: which rules run, and how their findings are printed.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;
use toolpage_check::evidence::Evidence;
use toolpage_check::render::{self, Sources};
use toolpage_check::{Budgets, GROUPS, Ignore, Report, Rule, Settings, Severity, manual, rules};
use toolpage_core::text::{closest, quote};
use toolpage_site::CONFIG_FILE;
use toolpage_site::check_config::{self, Check, Level};

use crate::cli::failure::{FINDINGS, Failure};
use crate::cli::output::Output;

#[derive(Args)]
#[command(next_help_heading = "Findings")]
pub struct FindingsArguments {
    /// Run only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    select: Vec<&'static Rule>,
    /// Do not run these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    ignore: Vec<&'static Rule>,
    /// The least severity that gives exit code 1 [default: error]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    /// How to print the findings
    #[arg(long, default_value = "terminal", conflicts_with = "json")]
    format: Format,
    /// Take [check] from this file [default: toolpage.toml, here or in the folder checked]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print what a rule finds, why, and the fix
    #[arg(long, value_name = "RULE", value_parser = rule)]
    explain: Option<&'static Rule>,
    /// Print every rule's name and default severity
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

fn rule(name: &str) -> Result<&'static Rule, String> {
    rules().find(|rule| rule.name == name).ok_or_else(|| match closest(name, rules().map(|rule| rule.name)) {
        Some(likely) => format!("there is no such rule. Did you mean {}?", quote(likely)),
        None => "there is no such rule. `toolpage check --list-rules` lists them.".to_owned(),
    })
}

fn severity(level: Level) -> Option<Severity> {
    match level {
        Level::Error => Some(Severity::Error),
        Level::Warning => Some(Severity::Warning),
        Level::Note => Some(Severity::Note),
        Level::Off => None,
    }
}

fn read_config(named: Option<PathBuf>, page: &str) -> Result<Check, Failure> {
    let nearby = [PathBuf::from(CONFIG_FILE), Path::new(page).join(CONFIG_FILE)];
    let path = named.or_else(|| nearby.into_iter().find(|path| path.exists()));
    let names: Vec<_> = rules().map(|rule| rule.name).collect();
    let config = path.map(|path| check_config::read(&path, &names)).transpose().map_err(Failure::misuse)?;
    Ok(config.unwrap_or_default())
}

/// How `check PAGE` would judge with no flags.
pub fn nearby_settings(page: &str) -> Result<Settings, Failure> {
    read_config(None, page).map(settings)
}

fn settings(Check { rules, budgets, ignore, .. }: Check) -> Settings {
    let usual = Budgets::default();
    let ignores = ignore.into_iter().map(|check_config::Ignore { rules, tool, url }| Ignore {
        rules,
        tool: tool.map(|pattern| pattern.0),
        url: url.map(|pattern| pattern.0),
    });
    Settings {
        severities: rules.into_iter().map(|(name, level)| (name, severity(level))).collect(),
        ignores: ignores.collect(),
        budgets: Budgets {
            tools: budgets.tools.unwrap_or(usual.tools),
            name: budgets.name.unwrap_or(usual.name),
            description: budgets.description.unwrap_or(usual.description),
            parameter_description: budgets.parameter_description.unwrap_or(usual.parameter_description),
            result: budgets.result.unwrap_or(usual.result),
            depth: budgets.depth.unwrap_or(usual.depth),
        },
    }
}

fn described(rule: &Rule) -> serde_json::Value {
    let Rule { name, basis, what, why, fix, bad, good, .. } = rule;
    let severity = manual::default_level(rule);
    json!({"name": name, "severity": severity, "basis": basis, "what": what, "why": why, "fix": fix, "bad": bad, "good": good})
}

fn rule_list(output: &Output) -> String {
    let width = rules().map(|rule| rule.name.len()).max().unwrap_or(0);
    let line = |rule: &&Rule| {
        format!("\n  {:width$}  {:7}  {}", rule.name, manual::default_level(rule), rule.summary())
    };
    let groups = GROUPS
        .iter()
        .map(|group| output.bold(group.title) + &group.rules.iter().map(line).collect::<String>());
    groups.collect::<Vec<_>>().join("\n\n")
}

impl FindingsArguments {
    /// Whether `--format` asks for what `--json` does, failures included.
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Answers `--explain` or `--list-rules`. Returns false if neither was given.
    pub fn print_manual(&self, output: &Output) -> bool {
        if let Some(rule) = self.explain {
            output.print(&described(rule), || Some(manual::page(rule).trim_end().to_owned()));
        } else if self.list_rules {
            output.print(&json!({"rules": rules().map(described).collect::<Vec<_>>()}), || {
                Some(rule_list(output))
            });
        }
        self.explain.is_some() || self.list_rules
    }

    /// Reads the config, so that a mistake in it is told before a browser starts. `page` is as the user gave it.
    pub fn judge(&self, page: &str) -> Result<Judge, Failure> {
        let config = read_config(self.config.clone(), page)?;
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
