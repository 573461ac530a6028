use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "insecure-page",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "The page is not a secure context.",
    why: "Browsers give such a page no WebMCP, so it can have no tools.",
    fix: "Serve it over https, or on localhost.",
    bad: "open('http://shop.example/')",
    good: "open('https://shop.example/')",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    if page.frames.first().is_some_and(|top| !top.seen.is_secure) {
        findings.say("The page is not a secure context, so it has no `document.modelContext`.");
    }
}
