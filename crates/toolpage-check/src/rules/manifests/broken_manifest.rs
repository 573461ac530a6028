use toolpage_host::Breakage;

use crate::evidence::Evidence;
use crate::evidence::Place;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "broken-manifest",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "The site links to a manifest that is not there, or a manifest's JSON is broken.",
    why: "Agents that look before they load a page conclude that the site has no tools.",
    fix: "Publish the file, or correct the link. Some hosts drop folders whose names start with a dot.",
    bad: "<link rel=\"webmcp\" href=\"/.well-known/webmpc.json\">",
    good: "<link rel=\"webmcp\" href=\"/.well-known/webmcp.json\">",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for (url, breakage) in evidence.discovery.iter().flat_map(|discovery| &discovery.broken) {
        match breakage {
            Breakage::Missing => {
                findings.say("The site links to this manifest, but there is no such file.").in_file(url)
            }
            Breakage::Page => findings
                .say("The site links to this manifest, but an HTML page is served in its place.")
                .in_file(url),
            Breakage::Json(line) => {
                let place = Place { url: url.clone(), line: u32::try_from(*line).ok(), column: None };
                findings
                    .say("The manifest is not valid JSON.")
                    .at(&place)
                    .fix("Correct it at this line or the one before.")
            }
        };
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let mut evidence = claiming(json!(["a"]), []);
    check(&RULE, &evidence, &[]);
    evidence.discovery.as_mut().unwrap().broken =
        vec![("a".to_owned(), Breakage::Json(3)), ("b".to_owned(), Breakage::Missing)];
    check(
        &RULE,
        &evidence,
        &["The manifest is not valid JSON.", "The site links to this manifest, but there is no such file."],
    );
}
