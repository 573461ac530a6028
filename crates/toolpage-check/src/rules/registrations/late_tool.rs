use super::say_of;
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "late-tool",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Page(check),
    what: "A tool was first registered more than 1.5 seconds after the page had loaded, and the page did not call `waitForToolsUntil`. Tools that take longer than `--wait` are not seen at all.",
    why: "An agent lists the tools when the page has loaded, and may decide that there are none.",
    fix: "Register at once, and wait for data inside `execute`. Or pass the promise of the set-up to `document.modelContext.waitForToolsUntil`.",
    bad: "loadCatalog().then(() => document.modelContext.registerTool(search));",
    good: "document.modelContext.waitForToolsUntil?.(\n  loadCatalog().then(() => document.modelContext.registerTool(search)),\n);",
};

const LATE_MS: u64 = 1_500;

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let frames = page.frames.iter().filter(|frame| !frame.seen.has_asked_to_wait);
    for registration in frames.flat_map(|frame| &frame.seen.registrations) {
        if registration.refusal.is_none() && registration.late_ms > LATE_MS {
            say_of(
                findings,
                registration,
                "It is registered more than 1.5 seconds after the page has loaded.",
            );
        }
    }
}
