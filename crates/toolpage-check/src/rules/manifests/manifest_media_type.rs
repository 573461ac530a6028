use super::compare::served;
use crate::evidence::Evidence;
use crate::text::quoted;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "manifest-media-type",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A manifest is not served as JSON. A local folder is not checked, since it has no headers.",
    why: "A strict client passes it over. Static hosts do this to a file with no extension.",
    fix: "Serve it as `application/json`, or give it a name that ends in `.json`.",
    bad: "HTTP/1.1 200 OK
Content-Type: application/octet-stream",
    good: "HTTP/1.1 200 OK
Content-Type: application/json",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for location in served(evidence) {
        let given = location
            .media_type
            .as_deref()
            .unwrap_or_default()
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_lowercase();
        if given != "application/json" && !given.ends_with("+json") {
            let how = if given.is_empty() {
                "with no media type".to_owned()
            } else {
                format!("as {}", quoted(&given))
            };
            findings.say(format!("The manifest is served {how}.")).in_file(&location.url);
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let served_as = |url: &str, media_type: &str| {
        let mut found = manifest("/", json!([]));
        (found.location.url, found.location.media_type) = (url.to_owned(), Some(media_type.to_owned()));
        with([found], site([]))
    };
    check(
        &RULE,
        &served_as(ORIGIN, "text/plain; charset=utf-8"),
        &[r#"The manifest is served as "text/plain"."#],
    );
    check(&RULE, &served_as(ORIGIN, "application/mcp-server-card+json"), &[]);
    check(&RULE, &served_as("file:///site/webmcp", ""), &[]);
}
