use toolpage_core::address::names_loopback;
use toolpage_core::text::quote;
use url::Url;

use super::trial_token::tokens;
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "foreign-trial-token",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "None of the page's WebMCP origin-trial tokens is for its origin. A page on this machine is not reported, since its tokens are for the site that it will become.",
    why: "Chrome ignores such a token, so visitors get no WebMCP.",
    fix: "Register the origin that the page is served from, or ask for a token that covers subdomains.",
    bad: r#"<meta http-equiv="origin-trial" content="(for https://shop.example, served on https://www.shop.example)">"#,
    good: r#"<meta http-equiv="origin-trial" content="(for https://www.shop.example)">"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let Some(url) = Url::parse(&page.url).ok().filter(|url| !names_loopback(url)) else { return };
    let tokens = tokens(page);
    if let Some(token) = tokens.first().filter(|_| !tokens.iter().any(|token| token.covers(&url))) {
        findings
            .say(format!(
                "The WebMCP origin-trial token is for {}, and not for this origin.",
                quote(&token.origin)
            ))
            .at(&token.place);
    }
}
