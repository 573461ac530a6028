use toolpage_core::text::{clip, quote};

use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "read-only-may-write",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "While a read-only tool ran, the page changed a cookie or its storage, sent on a WebSocket, or made a request that may be a write.",
    why: "If that changes anything for the visitor, agents do it without asking.",
    fix: "Remove `readOnlyHint` if it does. If it is only a cache, a query or analytics, ignore this rule for the tool.",
    bad: "annotations: { readOnlyHint: true },\nexecute: ({ id }) => localStorage.setItem('cart', id)",
    good: "execute: ({ id }) => localStorage.setItem('cart', id)",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        for blocked in probe.writes.iter().filter(|blocked| !blocked.is_certain(probe)) {
            say_of(
                findings,
                probe,
                format!(
                    "It is marked read-only, and {} came while it ran. That was blocked.",
                    blocked.called(probe)
                ),
            );
        }
        if let Some(entry) = probe.effects.stored.first() {
            say_of(
                findings,
                probe,
                format!("It is marked read-only, and {} changed while it ran.", quote(&clip(entry, 100))),
            );
        }
        if !probe.effects.sockets.is_empty() {
            say_of(
                findings,
                probe,
                "It is marked read-only, and a WebSocket message came while it ran. That was blocked.",
            );
        }
    }
}
