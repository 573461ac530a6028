use toolpage_core::csp::{Obstacle, obstacles};
use url::Url;

use crate::evidence::{PageEvidence, Place};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "blocked-by-csp",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A Content Security Policy, in a header or a `<meta>`, blocks the loader, the engine or the data that `toolpage build` added to the page.",
    why: "The site's tools do not register, or they register and every call fails.",
    fix: "Allow `'self'` for scripts and connections, and `'wasm-unsafe-eval'` for scripts.",
    bad: "HTTP/1.1 200 OK\nContent-Security-Policy: default-src 'self'",
    good: "HTTP/1.1 200 OK\nContent-Security-Policy: default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let is_loader = |script: &String| script.contains("/toolpage/loader-");
    let Some(top) = page.frames.first().filter(|top| top.seen.scripts.iter().any(is_loader)) else { return };
    // A nonce or a hash may have let the loader in.
    let has_run = top.seen.registrations.iter().flat_map(|each| &each.stack).any(|call| is_loader(&call.url));
    let in_header = top.audit.headers.security_policy.iter().map(|policy| (policy, Place::default()));
    let in_markup = top.seen.security_policies.iter().map(|meta| (&meta.text, meta.locator.place.clone()));
    for (policy, place) in in_header.chain(in_markup) {
        for obstacle in obstacles(policy, Url::parse(&page.url).ok().as_ref()) {
            if !has_run || matches!(obstacle, Obstacle::Engine(_)) {
                let text = obstacle.to_string();
                let (problem, fix) = text.split_once(". ").unwrap_or((&text, RULE.fix));
                findings.say(format!("{problem}.")).at(&place).fix(fix);
            }
        }
    }
}
