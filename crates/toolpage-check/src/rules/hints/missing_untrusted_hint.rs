use toolpage_core::{Kind, Tool};

use crate::text::quoted;
use crate::text::verbs::{READS, name_words};
use crate::text::words::is_in;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "missing-untrusted-hint",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Tool(check),
    what: "A tool seems to return what other people wrote, and has no `untrustedContentHint`.",
    why: "Anyone who can write a review can then address the model, which has the page's other tools at \
        hand. The hint lets an agent fence that text off.",
    fix: "Add `annotations: { untrustedContentHint: true }`.",
    bad: "{ name: 'get_reviews', annotations: { readOnlyHint: true } }",
    good: "{ name: 'get_reviews', annotations: { readOnlyHint: true, untrustedContentHint: true } }",
};

const WRITTEN_BY_OTHERS: &str = "reviews comments inbox emails replies tweets guestbook testimonials";

fn check(tool: &Tool, findings: &mut Findings<'_>) {
    let name = name_words(tool);
    if let [verb, .., noun] = &name[..]
        && is_in(READS, verb)
        && verb != "count"
        && is_in(WRITTEN_BY_OTHERS, noun)
        && tool.kind != Kind::Form
        && !tool.annotations.untrusted_content_hint
    {
        findings.say(format!("It returns {}, but has no untrustedContentHint.", quoted(noun)));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    check_names(
        &RULE,
        &["getProductReviews", "count_reviews", "get_reviews_count", "delete_comments"],
        &[r#"It returns "reviews", but has no untrustedContentHint."#],
    );
    check_tool(&RULE, json!({"name": "get_reviews", "annotations": {"untrustedContentHint": true}}), &[]);
}
