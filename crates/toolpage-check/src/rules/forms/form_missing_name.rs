use super::forms;
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "form-missing-name",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A form has `tooldescription` and no `toolname`.",
    why: "The browser makes no tool of it.",
    fix: "Add `toolname`.",
    bad: r#"<form tooldescription="Books a table.">"#,
    good: r#"<form toolname="book_table" tooldescription="Books a table.">"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for form in forms(page).filter(|form| form.name.is_none() && form.description.is_some()) {
        findings
            .say(format!("{} has `tooldescription` and no `toolname`.", form.called()))
            .at(&form.locator.place);
    }
}
