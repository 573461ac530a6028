//! Which rules run, how they judge, and what is passed over.

use std::collections::HashMap;

use globset::GlobMatcher;
use toolpage_core::names::own_name;
use url::Url;

use crate::{Rule, Severity};

/// The sizes past which a rule speaks. Lengths are in characters, and their defaults are Chrome's advice.
#[derive(Debug, Clone)]
pub struct Budgets {
    /// The tools of one page. The default is Lighthouse's.
    pub tools: usize,
    /// The name of a tool or a parameter.
    pub name: usize,
    /// A tool's description.
    pub description: usize,
    /// A parameter's description.
    pub parameter_description: usize,
    /// One result.
    pub result: usize,
    /// The levels of objects in an input.
    pub depth: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { tools: 40, name: 30, description: 500, parameter_description: 150, result: 1_500, depth: 3 }
    }
}

/// Findings to pass over: those that match every part that is given.
#[derive(Debug, Clone, Default)]
pub struct Ignore {
    /// The names of rules.
    pub rules: Vec<String>,
    /// A tool's name.
    pub tool: Option<GlobMatcher>,
    /// The address or path of the page, or of the file that has the fault.
    pub url: Option<GlobMatcher>,
}

/// How one run judges.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// Severities by rule, in place of the rules' own. `None` turns one off.
    pub severities: HashMap<String, Option<Severity>>,
    /// The limits to judge by.
    pub budgets: Budgets,
    /// What to pass over.
    pub ignores: Vec<Ignore>,
}

impl Settings {
    /// The severity of a rule's findings, or `None` if it is off.
    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.severities.get(rule.name).copied().unwrap_or_else(|| rule.default_severity())
    }

    /// Turns on the rules of these names, and all others off.
    pub fn select(&mut self, names: &[&str]) {
        for rule in crate::rules() {
            let severity = names.contains(&rule.name).then(|| self.severity(rule).unwrap_or(rule.severity));
            self.severities.insert(rule.name.to_owned(), severity);
        }
    }
}

impl Ignore {
    pub(crate) fn covers(&self, rule: &Rule, tool: Option<&str>, urls: [&str; 2]) -> bool {
        let is_at = |glob: &GlobMatcher, url: &str| {
            glob.is_match(url) || Url::parse(url).is_ok_and(|url| glob.is_match(url.path()))
        };
        (self.rules.is_empty() || self.rules.iter().any(|name| name == rule.name))
            && self.tool.as_ref().is_none_or(|glob| tool.is_some_and(|name| glob.is_match(own_name(name))))
            && self.url.as_ref().is_none_or(|glob| urls.iter().any(|url| is_at(glob, url)))
    }
}
