use toolpage_core::text::{clip, quote};
use url::{Position, Url};

use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unchecked-page",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A page of a folder or a crawl did not load, or did not answer.",
    why: "Its tools have not been checked, and an agent that goes there may fare no better.",
    fix: "Mend the page, or the link to it.",
    bad: r#"<a href="/pricng">Pricing</a>"#,
    good: r#"<a href="/pricing">Pricing</a>"#,
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for failure in &evidence.failures {
        let path =
            Url::parse(&failure.url).map(|url| url[Position::BeforePath..].to_owned()).unwrap_or_default();
        let message =
            format!("The page {} could not be checked: {}", quote(&clip(&path, 200)), failure.reason);
        let linking = failure.linked_from.as_ref().filter(|_| failure.is_missing);
        findings.say(message).on_page(&failure.url).in_file(linking.unwrap_or(&failure.url));
    }
}
