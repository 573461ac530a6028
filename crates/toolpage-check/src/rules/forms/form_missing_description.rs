use super::{forms, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "form-missing-description",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A form has `toolname` and no `tooldescription`.",
    why: "The browser makes no tool of it.",
    fix: "Add `tooldescription`, saying what submitting the form does.",
    bad: r#"<form toolname="book_table">"#,
    good: r#"<form toolname="book_table" tooldescription="Books a table.">"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for form in forms(page).filter(|form| form.name.is_some() && form.description.is_none()) {
        say_of(findings, form, "The form has `toolname` and no `tooldescription`.");
    }
}
