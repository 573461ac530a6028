//! `[check]` of a `toolpage.toml`, as the linter's settings.

use std::path::Path;

use toolpage_check::{Budgets, Ignore, Settings, Severity, rules};
use toolpage_site::check_config::{self, Check, Level};

use crate::cli::config::project_file;
use crate::cli::failure::Failure;

pub fn severity(level: Level) -> Option<Severity> {
    match level {
        Level::Error => Some(Severity::Error),
        Level::Warning => Some(Severity::Warning),
        Level::Note => Some(Severity::Note),
        Level::Off => None,
    }
}

pub fn read(named: Option<&Path>, page: &str) -> Result<Check, Failure> {
    let path = project_file(named, Path::new(page));
    let names: Vec<_> = rules().map(|rule| rule.name).collect();
    let config = path.map(|path| check_config::read(&path, &names)).transpose().map_err(Failure::misuse)?;
    Ok(config.unwrap_or_default())
}

/// How `check PAGE` would judge with no flags.
pub fn nearby_settings(page: &str) -> Result<Settings, Failure> {
    read(None, page).map(settings)
}

pub fn settings(Check { rules, budgets, ignore, .. }: Check) -> Settings {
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
