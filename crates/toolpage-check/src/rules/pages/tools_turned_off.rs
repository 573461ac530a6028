use super::wants_tools;
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "tools-turned-off",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "The page tries to register tools, and its `Permissions-Policy` header forbids that.",
    why: "The browser refuses all of its tools, forms included.",
    fix: "Send `tools=(self)`, or leave `tools` out of the header.",
    bad: "HTTP/1.1 200 OK\nPermissions-Policy: tools=()",
    good: "HTTP/1.1 200 OK\nPermissions-Policy: tools=(self)",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    if page.frames.first().is_some_and(|top| top.audit.is_denied && top.seen.is_secure && wants_tools(top)) {
        findings.say("The page's Permissions-Policy header turns off the tools that it tries to register.");
    }
}
