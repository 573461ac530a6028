use super::{form_tools, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "nameless-required-control",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A required control of a form tool has no `name`.",
    why: "It is not a parameter, so no agent can fill it, and the form cannot be submitted without it.",
    fix: "Give it a `name`.",
    bad: r#"<input id="email" type="email" required>"#,
    good: r#"<input id="email" name="email" type="email" required>"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for (form, _) in form_tools(page) {
        for control in form.open_controls().filter(|control| control.name.is_empty() && control.is_required) {
            say_of(findings, form, format!("{} is required and has no `name`.", control.called()))
                .at(&control.locator.place);
        }
    }
}
