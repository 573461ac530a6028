use super::{form_tools, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "form-missing-submit",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A form tool has neither a submit button nor `toolautosubmit`.",
    why: "A call has to hand the filled form to a person at its submit button. Without one, Chrome fails every call.",
    fix: "Add a submit button, or `toolautosubmit` if the form is harmless.",
    bad: r#"<form toolname="find" tooldescription="Finds recipes."><input name="q"></form>"#,
    good: r#"<form toolname="find" tooldescription="Finds recipes."><input name="q"><button>Find</button></form>"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for (form, _) in form_tools(page).filter(|(form, _)| !form.submits_itself && !form.has_submit_button) {
        say_of(findings, form, "The form has no submit button and no `toolautosubmit`, so every call fails.");
    }
}
