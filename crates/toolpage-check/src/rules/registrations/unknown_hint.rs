use toolpage_core::text::{closest, quote};

use super::{HINTS, accepted, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unknown-hint",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A hint is misspelt, is not a boolean, or is MCP's `destructiveHint` without WebMCP's `consequentialHint`. MCP's other hints do no harm, and are not reported.",
    why: "WebMCP reads only `readOnlyHint`, `untrustedContentHint`, `consequentialHint` and `debugging`, so agents never learn of the others.",
    fix: "Use WebMCP's name for the hint, and give it `true` or `false`.",
    bad: "annotations: { destructiveHint: true }",
    good: "annotations: { consequentialHint: true }",
};

fn meant(name: &str) -> Option<&'static str> {
    let plain = name.to_lowercase().replace(['_', '-'], "");
    match plain.trim_end_matches("hint") {
        "destructive" | "consequential" | "requiresconfirmation" => Some("consequentialHint"),
        "readonly" => Some("readOnlyHint"),
        "untrusted" | "untrustedcontent" => Some("untrustedContentHint"),
        "idempotent" | "openworld" | "title" => None,
        _ => closest(name, HINTS),
    }
}

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for registration in accepted(page) {
        for (name, value) in registration.hints.iter().filter(|(_, value)| value != "false") {
            if HINTS.contains(&&**name) {
                if value == "string" {
                    say_of(
                        findings,
                        registration,
                        format!("`{name}` is a string, and even \"false\" counts as true."),
                    );
                }
            } else if let Some(meant) = meant(name).filter(|meant| registration.hint(meant).is_none()) {
                say_of(
                    findings,
                    registration,
                    format!("WebMCP has no hint {}, and ignores it.", quote(name)),
                )
                .fix(format!("Use `{meant}`."));
            }
        }
    }
}
