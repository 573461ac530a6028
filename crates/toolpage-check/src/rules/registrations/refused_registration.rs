use toolpage_core::names::is_tool_name;
use toolpage_core::text::quote;

use super::say_of;
use crate::evidence::PageEvidence;
use crate::seen::{Refusal, Registration};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "refused-registration",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "The browser refused a call of `registerTool`. The finding gives its reason: a name that is taken or malformed, a missing description or `execute`, a schema that is no object, or an `exposedTo` entry that is not a secure origin.",
    why: "The tool does not exist, and the only sign of that is a rejected promise that few pages look at.",
    fix: "Correct the definition, and await `registerTool` so that a refusal is seen.",
    bad: "document.modelContext.registerTool({ name: 'add to cart', description, execute });",
    good: "await document.modelContext.registerTool({ name: 'add_to_cart', description, execute });",
};

const OTHER_NAMES_FOR_EXECUTE: [&str; 5] = ["handler", "callback", "run", "call", "func"];

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    // A frame that may have no tools at all has a rule of its own.
    for frame in page.frames.iter().filter(|frame| !frame.audit.is_denied) {
        for registration in &frame.seen.registrations {
            let Some(refusal) = &registration.refusal else { continue };
            let words = refusal.message.rsplit("'ModelContext': ").next().unwrap_or_default();
            let finding =
                say_of(findings, registration, format!("The browser refused this tool: {}", quote(words)));
            fix(registration, refusal).into_iter().for_each(|fix| _ = finding.fix(fix));
        }
    }
}

fn fix(registration: &Registration, refusal: &Refusal) -> Option<String> {
    let misnamed = OTHER_NAMES_FOR_EXECUTE
        .into_iter()
        .find(|name| registration.has(name) && !registration.has("execute"));
    let reason = refusal.message.to_lowercase();
    let fix = match &*refusal.kind {
        "TypeError" if let Some(name) = misnamed => return Some(format!("Rename `{name}` to `execute`.")),
        "TypeError" if reason.contains("schema") => "Give the schema as a plain object that has a JSON form.",
        "SecurityError" if !registration.exposed_to.is_empty() => {
            "List whole https origins in `exposedTo`. It takes no `*`."
        }
        "InvalidStateError" if !is_tool_name(&registration.name) => {
            "Use 1 to 128 letters, digits, `_`, `-` and `.` in the name."
        }
        "InvalidStateError" if reason.contains("description") => "Give it a description.",
        "InvalidStateError" => {
            "Register each name once. To replace a tool, first abort the `signal` that it was registered with."
        }
        _ => return None,
    };
    Some(fix.to_owned())
}
