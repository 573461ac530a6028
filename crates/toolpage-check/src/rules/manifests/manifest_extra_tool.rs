use std::collections::HashSet;

use toolpage_core::claims::RunsIn;

use super::compare::{manifests, pages};
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "manifest-extra-tool",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A page registers a tool that the site's manifest does not list. A manifest that `build` wrote \
        lists only its own tools, and is not held to this.",
    why: "An agent that goes by the manifest will not know that the site can do this.",
    fix: "Add it to the manifest, or better, generate the manifest from the definitions.",
    bad: r#"// Manifest: { "tools": [{ "name": "get_menu" }] }
register({ name: 'place_order' });"#,
    good: r#"// Manifest: { "tools": [{ "name": "get_menu" }, { "name": "place_order" }] }
register({ name: 'place_order' });"#,
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    let manifests = manifests(evidence);
    let claimed = || manifests.iter().flat_map(|manifest| &manifest.claims.tools);
    let is_partial = manifests.iter().any(|manifest| manifest.claims.tool_count.is_some())
        || claimed().any(|tool| tool.runs_in == RunsIn::Static);
    if manifests.is_empty() || is_partial {
        return;
    }
    let names: HashSet<_> = claimed().map(|tool| &tool.name).collect();
    for page in pages(evidence) {
        let own = page
            .tools
            .iter()
            .filter(|each| !each.tool.name.contains('~') && !each.tool.annotations.debugging);
        for registered in own.filter(|each| !names.contains(&each.tool.name)) {
            findings
                .say("It is registered, but the manifest does not list it.")
                .about(registered)
                .on_page(&page.url);
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let live = || [json!({}), json!({"name": "pay"}), json!({"name": "chat~abc"})];
    check(
        &RULE,
        &claiming(json!(["get_menu"]), live()),
        &["It is registered, but the manifest does not list it."],
    );
    check(&RULE, &claiming(json!([{"name": "api", "method": "GET"}]), live()), &[]);
}
