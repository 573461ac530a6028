use super::{form_tools, parameter, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "undescribed-control",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A control of a form tool has no description in the schema. The browser takes one from `toolparamdescription`, a `<label>` or `aria-description`, and for a group from the `toolparamdescription` of its `<fieldset>`.",
    why: "The model has only the name to go by. Placeholders, legends and `aria-label` do not reach it.",
    fix: "Add a `<label>` or `toolparamdescription`.",
    bad: r#"<input name="q" placeholder="Dish or ingredient">"#,
    good: r#"<input name="q" toolparamdescription="A dish or an ingredient.">"#,
};

/// All that the browser says of a date that the page has not described.
const DATE_FORMAT: &str = "Dates MUST be provided";

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for (form, tool) in form_tools(page) {
        for control in form.parameters() {
            let Some(schema) = parameter(tool, control) else { continue };
            let description = schema["description"].as_str().unwrap_or_default().trim();
            if description.is_empty() || description.starts_with(DATE_FORMAT) {
                let finding = say_of(findings, form, format!("{} has no description.", control.called()))
                    .at(&control.locator.place);
                if control.kind == "radio" || (control.kind == "checkbox" && schema["type"] == "array") {
                    finding.fix("Put the group in a `<fieldset>` that has `toolparamdescription`.");
                }
            }
        }
    }
}
