use toolpage_core::text::{clip, quote};
use url::Url;

use super::say_of;
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "exposed-action",
    severity: Severity::Note,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A tool that is not read-only is exposed to another origin.",
    why: "Scripts of that origin can then call it with the visitor's session, and no agent or person is asked.",
    fix: "Expose only read-only tools, unless you trust that origin as you do your own.",
    bad: "registerTool(transferMoney, { exposedTo: ['https://ads.example'] });",
    good: "registerTool(transferMoney);",
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for frame in &page.frames {
        let is_other = |entry: &&String| {
            Url::parse(entry).is_ok_and(|url| url.origin().ascii_serialization() != frame.audit.origin)
        };
        // Being called by the page around it is what an embedded widget is for.
        let is_embedder = |entry: &&String| {
            !frame.audit.is_top && entry.trim_end_matches('/') == page.frames[0].audit.origin
        };
        for registration in
            frame.seen.registrations.iter().filter(|each| each.refusal.is_none() && each.may_change_state())
        {
            if let Some(entry) =
                registration.exposed_to.iter().filter(is_other).find(|entry| !is_embedder(entry))
            {
                say_of(
                    findings,
                    registration,
                    format!("It is not read-only, and {} may call it.", quote(&clip(entry, 100))),
                );
            }
        }
    }
}
