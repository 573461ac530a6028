use std::collections::{HashMap, HashSet};

use toolpage_core::claims::{ClaimedTool, RunsIn};
use toolpage_core::names::{is_tool_name, own_name};
use url::Url;

use super::compare::{links_to, manifests, page_tools, pages};
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "manifest-missing-tool",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A manifest lists a tool that is not registered. It is reported where the manifest names the page, \
        or once the whole site has been seen, as with a folder or `--crawl`.",
    why: "An agent that came for that tool finds nothing.",
    fix: "Register it, or take it out of the manifest. If it appears only after signing in or the like, \
        ignore this for that tool.",
    bad: r#"// Manifest: { "tools": [{ "name": "get_menu" }] }
register({ name: 'getMenu' });"#,
    good: r#"// Manifest: { "tools": [{ "name": "get_menu" }] }
register({ name: 'get_menu' });"#,
};

/// An address from its path on, as a manifest at `base` means it. A folder and its index are one.
fn spot(base: &str, href: &str) -> Option<String> {
    let url = Url::parse(base)
        .ok()?
        .join(href)
        .ok()
        .filter(|url| url.query().is_none() && url.fragment().is_none())?;
    let is_elsewhere = base.starts_with("http") && url.origin() != Url::parse(base).ok()?.origin();
    (!is_elsewhere).then(|| url.path().trim_end_matches("index.html").trim_end_matches('/').to_owned())
}

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    let live: HashSet<_> =
        evidence.pages.iter().flat_map(|page| &page.tools).map(|each| own_name(&each.tool.name)).collect();
    let by_spot: HashMap<_, _> =
        pages(evidence).filter_map(|page| Some((spot(&page.url, "")?, page))).collect();
    for manifest in manifests(evidence) {
        let linking = pages(evidence).find(|page| links_to(page, manifest));
        let home = |tool: &ClaimedTool| match &tool.url {
            Some(href) => by_spot.get(&spot(&manifest.location.url, href)?).copied(),
            // `build` puts its data tools on every page that links to the manifest.
            None => linking.filter(|_| tool.runs_in == RunsIn::Static),
        };
        for tool in page_tools(manifest).filter(|tool| !live.contains(&*tool.name)) {
            let finding = match home(tool) {
                Some(page) => findings
                    .say("The manifest lists it for this page, which does not register it.")
                    .on_page(&page.url),
                None if evidence.is_whole_site => {
                    findings.say("The manifest lists it, but no page registers it.")
                }
                None => continue,
            };
            finding.tool(&tool.name).in_file(&manifest.location.url);
            if !is_tool_name(&tool.name) {
                finding.fix("No tool can have this name. Use up to 128 of the letters a to z, digits, \"_\", \"-\" and \".\".");
            }
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let claimed = json!(["get_menu", "pay", {"name": "here", "path": "/index.html"}, {"name": "there", "path": "/cart"}, {"name": "api", "method": "GET"}]);
    let (placed, anywhere) = (
        "The manifest lists it for this page, which does not register it.",
        "The manifest lists it, but no page registers it.",
    );
    let evidence = claiming(claimed, [json!({})]);
    check(&RULE, &evidence, &[placed]);
    check(&RULE, &Evidence { is_whole_site: true, ..evidence }, &[placed, anywhere, anywhere]);
}
