use serde_json::Value;

use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "null-in-result",
    severity: Severity::Note,
    basis: Basis::Taste,
    check: Check::Site(check),
    what: "A read-only tool returned a value with `null` in it.",
    why: "Chrome's Prompt API refuses `null` at any depth, so an agent that is built on it has to strip them first.",
    fix: "Leave the member out.",
    bad: "execute: () => ({ name, phone: null })",
    good: "execute: () => ({ name })",
};

fn holds_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| item.is_null() || holds_null(item)),
        Value::Object(members) => members.values().any(|member| member.is_null() || holds_null(member)),
        _ => false,
    }
}

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        if let Some((call, _)) =
            probe.results().find(|(_, value)| value.parse().is_ok_and(|value| holds_null(&value)))
        {
            say_of(findings, probe, format!("Given {}, its result has `null` in it.", call.given()));
        }
    }
}
