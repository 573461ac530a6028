use std::collections::BTreeMap;

use toolpage_host::FoundManifest;

use super::compare::{between, manifests, page_tools};
use crate::evidence::Evidence;
use crate::text::{listed, quoted};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "alias-drift",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "Two manifests of one site, such as `webmcp.json` and `mcp.json`, disagree about its tools.",
    why: "What an agent is told then depends on which name it tries first.",
    fix: "Serve one file under every name. `build` does that for `site.aliases`.",
    bad: r#"// .well-known/webmcp.json: { "tools": ["get_menu", "place_order"] }
// .well-known/mcp.json:    { "tools": ["get_menu"] }"#,
    good: r#"// .well-known/webmcp.json: { "tools": ["get_menu", "place_order"] }
// .well-known/mcp.json:    { "tools": ["get_menu", "place_order"] }"#,
};

fn file_name(manifest: &FoundManifest) -> String {
    quoted(manifest.location.url.rsplit('/').next().unwrap_or_default())
}

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    let manifests = manifests(evidence);
    let Some((first, others)) = manifests.split_first() else { return };
    let by_name = |manifest| page_tools(manifest).map(|tool| (&tool.name, tool)).collect::<BTreeMap<_, _>>();
    let (firsts, there) = (by_name(first), format!("in {}", file_name(first)));
    for other in others {
        let tools = by_name(other);
        // With no tool in common, they are about different things.
        if !tools.keys().any(|name| firsts.contains_key(name)) {
            continue;
        }
        for (has, lacks, sides) in [(&tools, &firsts, ["here", &there]), (&firsts, &tools, [&there, "here"])]
        {
            let names: Vec<_> = has.keys().filter(|name| !lacks.contains_key(*name)).collect();
            if !names.is_empty() {
                findings
                    .say(format!("Listed {} and not {}: {}.", sides[0], sides[1], listed(&names)))
                    .in_file(&other.location.url);
            }
        }
        for (tool, partner) in tools.values().filter_map(|tool| Some((tool, firsts.get(&tool.name)?))) {
            let schemas = [tool.schema(), partner.schema()];
            let sides =
                ((&*tool.description, schemas[0].as_ref()), (&*partner.description, schemas[1].as_ref()));
            for difference in between(sides.0, sides.1, ["here", &there]) {
                findings.say(difference.sentence).tool(&tool.name).in_file(&other.location.url);
            }
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let first =
        || manifest("/.well-known/webmcp.json", json!([{"name": "a", "description": "Returns wines."}, "b"]));
    let beside = |path, tools| with([first(), manifest(path, tools)], site([page("/", [])]));
    check(
        &RULE,
        &beside("/.well-known/mcp.json", json!([{"name": "a", "description": "Returns beers."}])),
        &[
            r#"Listed in "webmcp.json" and not here: "b"."#,
            r#"The description is "Returns beers." here and "Returns wines." in "webmcp.json"."#,
        ],
    );
    check(&RULE, &beside("/.well-known/mcp.json", json!(["b", "a"])), &[]);
    check(&RULE, &beside("/docs/.well-known/webmcp.json", json!(["a"])), &[]);
}
