use url::Url;

use crate::evidence::PageEvidence;
use crate::text::quoted;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "third-party-tool",
    severity: Severity::Warning,
    basis: Basis::Taste,
    check: Check::Page(check),
    what: "A tool is registered by a script from another origin. Your own CDN counts, so ignore it by `url`.",
    why: "An agent takes the tool for the site's own, and whoever serves that script can change it at any \
        time.",
    fix: "Serve the script yourself, or put it in a frame of its own origin.",
    bad: "<script src=\"https://widgets.example/tools.js\"></script>",
    good: "<script src=\"/vendor/tools.js\"></script>",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for registered in page.tools.iter().filter(|each| each.place.url != page.url) {
        let Ok(script) = Url::parse(&registered.place.url) else { continue };
        let origin = script.origin().ascii_serialization();
        if script.origin().is_tuple() && registered.tool.origin != "null" && origin != registered.tool.origin
        {
            findings.say(format!("It is registered by a script from {}.", quoted(&origin))).about(registered);
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let mut home = page("/", [json!({"name": "own"}), json!({"name": "chat"})]);
    home.tools[0].place.url = format!("{ORIGIN}/app.js");
    home.tools[1].place.url = "https://widgets.example/chat.js".to_owned();
    check(&RULE, &site([home]), &[r#"It is registered by a script from "https://widgets.example"."#]);
}
