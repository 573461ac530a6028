use super::{form_tools, parameter, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "vanishing-control",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A named control of a form tool is missing from its schema. That happens to file inputs, custom elements, and controls that share a name without being all radios or all checkboxes. Hidden, disabled and read-only controls are meant to be left out.",
    why: "Agents do not know of it, and a call that names it is refused.",
    fix: "Give each control a name of its own, or register a script tool that sets it.",
    bad: r#"<input type="hidden" name="gift" value="0"><input type="checkbox" name="gift" value="1">"#,
    good: r#"<input type="checkbox" name="gift" value="1">"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for (form, tool) in form_tools(page).filter(|(_, tool)| tool.input_schema.problem().is_none()) {
        for control in form.parameters().filter(|control| parameter(tool, control).is_none()) {
            let reason = match &*control.kind {
                "file" => "agents cannot choose files",
                "custom" => "it is a custom element",
                _ if form.controls.iter().filter(|other| other.name == control.name).count() > 1 => {
                    "another control has the same name"
                }
                // It has changed since the browser made the schema.
                _ => continue,
            };
            say_of(findings, form, format!("{} is not in the schema, because {reason}.", control.called()))
                .at(&control.locator.place);
        }
    }
}
