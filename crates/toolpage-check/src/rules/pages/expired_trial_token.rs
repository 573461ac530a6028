use std::time::{Duration, SystemTime};

use super::trial_token::tokens;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "expired-trial-token",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "Every WebMCP origin-trial token of the page, in a `<meta>` or an `Origin-Trial` header, has expired.",
    why: "Chrome turns WebMCP on for visitors only with a valid token. The page still works for you, because your browser has the flag.",
    fix: "Renew the token at https://developer.chrome.com/origintrials, or remove it.",
    bad: r#"<meta http-equiv="origin-trial" content="(a token that has expired)">"#,
    good: r#"<meta http-equiv="origin-trial" content="(a renewed token)">"#,
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for page in &evidence.pages {
        let latest = tokens(page).into_iter().max_by_key(|token| token.expiry);
        if let Some(token) = latest.filter(|token| token.expiry < evidence.time) {
            let time =
                humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_secs(token.expiry));
            findings
                .say(format!("The WebMCP origin-trial token expired on {:.10}.", time.to_string()))
                .on_page(&page.url)
                .at(&token.place);
        }
    }
}
