use toolpage_core::{Kind, Tool};

use crate::evidence::PageEvidence;
use crate::seen::Form;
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

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

fn does_the_job(tool: &Tool, form: &Form) -> bool {
    let properties = tool.input_schema.value()["properties"].as_object();
    let parameters: Vec<_> = properties.into_iter().flatten().map(|(name, _)| plain(name)).collect();
    let is_covered = |name: &String| parameters.contains(&plain(name));
    let covered = form.open_controls().filter(|control| is_covered(&control.name) || is_covered(&control.id)).count();
    let is_search = plain(&form.label).contains("search")
        || form.open_controls().any(|control| control.kind == "search" || matches!(&*control.name, "q" | "s" | "query" | "search"));
    // With no names, the form is only ever handled by the page's scripts.
    form.parameters().next().is_none()
        || 2 * covered >= form.open_controls().count()
        || (is_search && plain(&tool.name).contains("search"))
}

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let own = page.frames.iter().filter(|frame| frame.origin == page.frames[0].origin && !frame.is_denied);
    for form in own.flat_map(|frame| &frame.seen.forms).filter(|form| form.name.is_none() && form.description.is_none()) {
        let is_fit = form.open_controls().next().is_some() && form.controls.iter().all(|control| control.secret().is_none());
        if is_fit && !page.tools.iter().any(|each| each.tool.kind != Kind::Form && does_the_job(&each.tool, form)) {
            findings.say(format!("{} could be a tool.", form.called())).at(&form.locator.place);
        }
    }
}
