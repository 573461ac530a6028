use toolpage_core::address::names_loopback;
use toolpage_core::text::quote;
use url::Url;

use super::{accepted, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "loose-exposure",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "An `exposedTo` entry does not mean what it seems to. It has a path or a wildcard, or it names localhost on a public site.",
    why: "Only the origin of an entry counts, so every page there can call the tool with the visitor's session.",
    fix: "List exactly the origins that you trust with the tool.",
    bad: "{ exposedTo: ['https://pages.example/our-team/'] }",
    good: "{ exposedTo: ['https://our-team.example'] }",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let is_public = Url::parse(&page.url).is_ok_and(|url| !names_loopback(&url));
    for registration in accepted(page) {
        for entry in &registration.exposed_to {
            let Ok(url) = Url::parse(entry) else { continue };
            let origin = url.origin().ascii_serialization();
            let problem = if origin.contains('*') {
                "has a wildcard, which matches nothing".to_owned()
            } else if url.as_str().trim_end_matches('/') != origin {
                format!("stands for all of {origin}")
            } else if is_public && names_loopback(&url) {
                "lets any program on the visitor's machine that serves there use the tool".to_owned()
            } else {
                continue;
            };
            say_of(findings, registration, format!("The `exposedTo` entry {} {problem}.", quote(entry)));
        }
    }
}
