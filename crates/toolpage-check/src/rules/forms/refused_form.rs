use std::collections::HashSet;
use toolpage_core::names::is_tool_name;

use super::say_of;
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "refused-form",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A form's `toolname` is malformed, or an earlier form or a script has taken it.",
    why: "The browser makes no tool of the form, and does not say so.",
    fix: "Give it a name of its own, of 1 to 128 letters, digits, `_`, `-` and `.`.",
    bad: r#"<form toolname="book table" tooldescription="Books a table.">"#,
    good: r#"<form toolname="book_table" tooldescription="Books a table.">"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for frame in &page.frames {
        let scripted = frame.seen.registrations.iter().filter(|each| each.refusal.is_none());
        let mut taken: HashSet<_> = scripted.map(|each| &each.name).collect();
        for form in frame.seen.forms.iter().filter(|form| form.description.is_some()) {
            let Some(name) = &form.name else { continue };
            if !is_tool_name(name) {
                say_of(findings, form, "The form's `toolname` is not a valid name.");
            } else if !taken.insert(name) {
                say_of(findings, form, "Another tool has this name already, so this form is not a tool.");
            }
        }
    }
}
