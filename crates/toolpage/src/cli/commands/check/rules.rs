//! Rules on the command line: finding one by name, `--explain` and `--list-rules`.

use serde_json::json;
use toolpage_check::{GROUPS, Rule, manual, rules};
use toolpage_core::text::{closest, quote};

use crate::cli::output::Output;

pub fn rule(name: &str) -> Result<&'static Rule, String> {
    rules().find(|rule| rule.name == name).ok_or_else(|| match closest(name, rules().map(|rule| rule.name)) {
        Some(likely) => format!("there is no such rule. Did you mean {}?", quote(likely)),
        None => "there is no such rule. `toolpage check --list-rules` lists them.".to_owned(),
    })
}

pub fn explain(rule: &Rule, output: &Output) {
    output.print(&described(rule), || Some(manual::page(rule).trim_end().to_owned()));
}

pub fn list(output: &Output) {
    output.print(&json!({"rules": rules().map(described).collect::<Vec<_>>()}), || Some(rule_list(output)));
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
