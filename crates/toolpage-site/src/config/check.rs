//! `[check]`, which `build` accepts and only `check` reads. The comments on its types are for site authors.

use std::collections::BTreeMap;
use std::path::Path;

use globset::{Glob, GlobMatcher};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Fault, Key};
use crate::Error;
use crate::error::suggestion;

/// How `toolpage check` judges the site.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Check {
    /// The least severity that gives exit code 1, or "off" for none. The default is "error".
    pub fail_on: Option<Level>,
    /// A severity or "off", by the rule's name. `toolpage check --list-rules` lists them.
    pub rules: BTreeMap<String, Level>,
    /// The sizes past which a rule speaks.
    pub budgets: Budgets,
    /// Findings to pass over.
    pub ignore: Vec<Ignore>,
}

/// A severity, or none.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each comment would become a branch of the schema")]
pub enum Level {
    Error,
    Warning,
    Note,
    Off,
}

/// Lengths are in characters.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Budgets {
    /// The tools of one page. The default is 40.
    pub tools: Option<usize>,
    /// The name of a tool or a parameter. The default is 30.
    pub name: Option<usize>,
    /// A tool's description. The default is 500.
    pub description: Option<usize>,
    /// A parameter's description. The default is 150.
    pub parameter_description: Option<usize>,
    /// One result. The default is 1500.
    pub result: Option<usize>,
    /// The levels of objects in an input. The default is 3.
    pub depth: Option<usize>,
}

/// The findings that match every key given here.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Ignore {
    /// The names of rules.
    pub rules: Vec<String>,
    /// A tool's name, in which "*" stands for any text.
    #[schemars(with = "Option<String>")]
    pub tool: Option<Pattern>,
    /// The path or address of the page, or of the file that has the fault, such as "/legacy/*".
    #[schemars(with = "Option<String>")]
    pub url: Option<Pattern>,
}

/// A glob.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub GlobMatcher);

impl TryFrom<String> for Pattern {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self(Glob::new(&text)?.compile_matcher()))
    }
}

/// Reads `[check]` from a config, and none of the files that the rest of it names. `rules` are those that exist.
pub fn read(path: &Path, rules: &[&str]) -> Result<Check, Error> {
    let (text, tree, config) = super::parse(path, &mut Vec::new())?;
    let (check, key) = (config.check, Key::root(&text, &tree).at("check"));
    let mut named: Vec<_> = key.at("rules").entries(&check.rules).map(|(name, _, key)| (name, key)).collect();
    for (ignore, key) in key.at("ignore").items(&check.ignore) {
        if ignore.rules.is_empty() && ignore.tool.is_none() && ignore.url.is_none() {
            return Err(key.error(Fault::IgnoresAll));
        }
        named.extend(key.at("rules").items(&ignore.rules).map(|(name, key)| (&**name, key)));
    }
    match named.into_iter().find(|(name, _)| !rules.contains(name)) {
        Some((name, key)) => Err(key.error(Fault::UnknownRule(name.into(), suggestion(name, rules)))),
        None => Ok(check),
    }
}
