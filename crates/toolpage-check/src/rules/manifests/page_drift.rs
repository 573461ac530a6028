use std::collections::HashMap;

use toolpage_core::{Kind, Tool};
use url::Url;

use super::compare::{Variant, between, language, variants};
use crate::evidence::Evidence;
use crate::schema::difference::Aspect;
use crate::text::quoted;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "page-drift",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "One name has different definitions on different pages. Translations are allowed, and so are text, \
        values and defaults that are made for each page.",
    why: "An agent that learnt the tool on one page calls it wrongly on the next. Often one page has an old \
        copy of the script.",
    fix: "Share one definition, or give the tools different names.",
    bad: "register({ name: 'search', inputSchema: { properties: { q } } }); // on /
register({ name: 'search', inputSchema: { properties: { query } } }); // on /shop",
    good: "register({ name: 'search', inputSchema: { properties: { query } } }); // on both",
};

/// With more definitions than this, they are taken to be made from each page's content.
const MOST_VERSIONS: usize = 2;

fn hints(tool: &Tool) -> [(&'static str, bool); 3] {
    let hints = tool.annotations;
    [
        ("readOnlyHint", hints.read_only_hint),
        ("consequentialHint", hints.consequential_hint),
        ("untrustedContentHint", hints.untrusted_content_hint),
    ]
}

fn compare(
    (page, registered): Variant<'_>,
    (first_page, first): Variant<'_>,
    is_shape_only: bool,
    findings: &mut Findings<'_>,
) {
    let (tool, first) = (&registered.tool, &first.tool);
    let there = format!("on {}", quoted(Url::parse(&first_page.url).as_ref().map_or("", Url::path)));
    let accounts = [tool, first].map(|tool| (&*tool.description, Some(&tool.input_schema)));
    // A form's options and presets are its page's data.
    let counts = |aspect| {
        aspect == Aspect::Shape || (!is_shape_only && (aspect == Aspect::Wording || tool.kind != Kind::Form))
    };
    let in_schema =
        between(accounts[0], accounts[1], ["here", &there]).into_iter().filter(|each| counts(each.aspect));
    let in_hints = hints(tool).into_iter().zip(hints(first)).filter(|(one, other)| one != other);
    let in_hints =
        in_hints.map(|((hint, is_set), _)| format!("{hint} is {is_set} here and {} {there}.", !is_set));
    for sentence in in_schema.map(|each| each.sentence).chain(in_hints) {
        findings.say(sentence).about(registered).on_page(&page.url);
    }
}

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    // One origin may hold several sites that were built apart, each with its own `search_site`.
    let mut sites = HashMap::<_, Vec<_>>::new();
    for page in &evidence.pages {
        let built = page.manifests.iter().find(|url| url.ends_with("/toolpage/manifest.json"));
        sites.entry(built).or_default().push(page);
    }
    for variants in sites.into_values().flat_map(|pages| variants(pages.into_iter()).into_values()) {
        let mut by_language = HashMap::<_, Vec<_>>::new();
        variants
            .iter()
            .for_each(|variant| by_language.entry(language(variant.0)).or_default().push(*variant));
        for variant in &variants[1..] {
            let peers = &by_language[&language(variant.0)];
            let is_translation = std::ptr::eq(peers[0].1, variant.1);
            let first = if is_translation { variants[0] } else { peers[0] };
            compare(*variant, first, is_translation || peers.len() > MOST_VERSIONS, findings);
        }
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use super::testing::*;
    let described = |text: &str| [json!({"description": text})];
    check(
        &RULE,
        &site([
            page("/", [taking(json!({"q": {"type": "string"}}))]),
            page("/a", [taking(json!({"q": {"type": "array"}}))]),
        ]),
        &[r#"The type of "q" is "array" here and "string" on "/"."#],
    );
    check(
        &RULE,
        &site([
            page("/", described("Old.")),
            page("/a", [json!({"description": "New.", "annotations": {"readOnlyHint": true}})]),
        ]),
        &[
            r#"The description is "New." here and "Old." on "/"."#,
            r#"readOnlyHint is true here and false on "/"."#,
        ],
    );
    check(
        &RULE,
        &site([
            page("/", described("Lists dishes.")),
            in_language("it", page("/it/", described("Mostra piatti."))),
        ]),
        &[],
    );
    check(
        &RULE,
        &site(
            ["hat", "cap", "tie"]
                .map(|item| page(&format!("/{item}"), described(&format!("Adds the {item}.")))),
        ),
        &[],
    );
}
