use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "no-tools",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "No page that was checked has a tool.",
    why: "An agent finds nothing to call. A script may have failed, or may look for the API in the wrong \
        place.",
    fix: "Run `toolpage tools PAGE`, which says why the list is empty. If the tools come late, raise \
        `--wait`.",
    bad: "window.modelContext?.registerTool(tool);",
    good: "document.modelContext?.registerTool(tool);",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    if evidence.pages.iter().all(|page| page.tools.is_empty()) && !evidence.pages.is_empty() {
        findings.say("No tool is registered.");
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check(&RULE, &site([page("/", [])]), &["No tool is registered."]);
    check(&RULE, &site([page("/", []), page("/shop", [json!({})])]), &[]);
}
