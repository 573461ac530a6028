use super::{form_tools, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "autosubmitted-secret",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Page(check),
    what: "A form with `toolautosubmit` has a password, a one-time code or payment details. These are known by their `type`, `autocomplete` or name.",
    why: "An agent can sign in or pay with no person looking at the form, and with whatever the browser has filled in.",
    fix: "Remove `toolautosubmit`, so that a person submits the form.",
    bad: r#"<form toolname="pay" tooldescription="Pays." toolautosubmit><input name="card" autocomplete="cc-number">"#,
    good: r#"<form toolname="pay" tooldescription="Pays."><input name="card" autocomplete="cc-number">"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for (form, _) in form_tools(page).filter(|(form, _)| form.submits_itself) {
        if let Some((control, secret)) =
            form.open_controls().find_map(|control| Some((control, control.secret()?)))
        {
            say_of(
                findings,
                form,
                format!("{} takes {secret}, and the form submits itself.", control.called()),
            );
        }
    }
}
