use super::compare::served;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "manifest-cors",
    severity: Severity::Note,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A manifest is served without `Access-Control-Allow-Origin`. A local folder is not checked, since \
        it has no headers.",
    why: "An agent that runs in a page of another origin cannot read it.",
    fix: "If the manifest is public, serve it with `Access-Control-Allow-Origin: *`.",
    bad: "HTTP/1.1 200 OK
Content-Type: application/json",
    good: "HTTP/1.1 200 OK
Content-Type: application/json
Access-Control-Allow-Origin: *",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for location in served(evidence).filter(|location| location.cors.is_none()) {
        findings
            .say("The manifest is served without CORS: it has no Access-Control-Allow-Origin.")
            .in_file(&location.url);
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let mut found = manifest("/.well-known/webmcp.json", json!([]));
    check(&RULE, &with([found.clone()], site([])), &[]);
    found.location.cors = None;
    check(
        &RULE,
        &with([found], site([])),
        &["The manifest is served without CORS: it has no Access-Control-Allow-Origin."],
    );
}
