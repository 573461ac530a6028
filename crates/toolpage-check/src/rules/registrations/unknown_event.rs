use toolpage_core::text::{closest, quote};

use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unknown-event",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "The page listens on `modelContext` for an event that it never fires. Its events are `toolchange`, `toolactivated` and `toolcancel`.",
    why: "The listener never runs, and nothing says so.",
    fix: "Listen for `toolchange`, `toolactivated` or `toolcancel`.",
    bad: "document.modelContext.addEventListener('toolschanged', render);",
    good: "document.modelContext.addEventListener('toolchange', render);",
};

const EVENTS: [&str; 3] = ["toolchange", "toolactivated", "toolcancel"];

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for frame in &page.frames {
        let listeners = &frame.seen.listeners;
        let is_heard = |event: &str| listeners.iter().any(|listener| listener.shape == event);
        for listener in listeners.iter().filter(|listener| !EVENTS.contains(&&*listener.shape)) {
            // Beside the right name, it is there for an older polyfill.
            if !closest(&listener.shape, EVENTS).is_some_and(is_heard) {
                findings
                    .say(format!("`modelContext` has no event {}.", quote(&listener.shape)))
                    .at(&listener.place);
            }
        }
    }
}
