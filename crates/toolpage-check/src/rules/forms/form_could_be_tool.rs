use std::collections::HashSet;

use toolpage_core::{Kind, Tool};

use crate::evidence::PageEvidence;
use crate::seen::{Control, Form};
use crate::text::words::{of_name, stem};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "form-could-be-tool",
    severity: Severity::Note,
    basis: Basis::Heuristic,
    check: Check::Page(check),
    what: "A form has neither `toolname` nor `tooldescription`. It is not reported if it takes a password or payment details, or if a script tool of the page seems to do its job.",
    why: "Agents have to work such a form by guessing at the page.",
    fix: "Add `toolname` and `tooldescription`. For a static site, `toolpage build` can add them.",
    bad: r#"<form action="/subscribe">"#,
    good: r#"<form action="/subscribe" toolname="subscribe" tooldescription="Signs up for the newsletter.">"#,
};

fn stems(name: &str) -> impl Iterator<Item = String> {
    of_name(name).into_iter().map(|word| stem(&word).to_owned())
}

fn does_the_job(tool: &Tool, form: &Form) -> bool {
    let properties = tool.input_schema.value()["properties"].as_object().into_iter().flatten();
    let parameters: HashSet<_> = properties.flat_map(|(name, _)| stems(name)).collect();
    let covered =
        form.parameters().filter(|control| stems(&control.name).any(|word| parameters.contains(&word)));
    let is_search =
        |control: &Control| control.kind == "search" || matches!(&*control.name, "q" | "s" | "query");
    let purpose: Vec<_> = stems(&form.label)
        .chain(form.open_controls().any(is_search).then(|| stem("search").to_owned()))
        .collect();
    // This also holds for a form with no names, which only the page's scripts ever handle.
    2 * covered.count() >= form.parameters().count()
        || stems(&tool.name).any(|word| word != "form" && purpose.contains(&word))
}

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let own = page.frames.iter().filter(|frame| frame.origin == page.frames[0].origin && !frame.is_denied);
    for form in own
        .flat_map(|frame| &frame.seen.forms)
        .filter(|form| form.name.is_none() && form.description.is_none())
    {
        let is_fit = form.open_controls().next().is_some()
            && form.controls.iter().all(|control| control.secret().is_none());
        if is_fit
            && !page.tools.iter().any(|each| each.tool.kind != Kind::Form && does_the_job(&each.tool, form))
        {
            findings.say(format!("{} could be a tool.", form.called())).at(&form.locator.place);
        }
    }
}
