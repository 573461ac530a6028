use super::{form_tools, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "nameless-control",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "An optional control of a form tool has no `name`.",
    why: "It is not a parameter, so agents cannot fill it.",
    fix: "Give it a `name`.",
    bad: r#"<textarea id="wishes"></textarea>"#,
    good: r#"<textarea id="wishes" name="wishes"></textarea>"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for (form, _) in form_tools(page) {
        for control in form.open_controls().filter(|control| control.name.is_empty() && !control.is_required)
        {
            say_of(findings, form, format!("{} has no `name`.", control.called())).at(&control.locator.place);
        }
    }
}
