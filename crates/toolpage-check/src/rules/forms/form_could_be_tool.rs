use std::cell::LazyCell;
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

/// The words of a tool's name, and those of its parameters' names.
struct Job {
    name: HashSet<String>,
    parameters: HashSet<String>,
}

impl Job {
    fn of(tool: &Tool) -> Self {
        let properties = tool.input_schema.value()["properties"].as_object().into_iter().flatten();
        Self {
            name: stems(&tool.name).filter(|word| word != "form").collect(),
            parameters: properties.flat_map(|(name, _)| stems(name)).collect(),
        }
    }
}

fn is_done_by_any(form: &Form, jobs: &[Job]) -> bool {
    let fields: Vec<Vec<_>> = form.parameters().map(|control| stems(&control.name).collect()).collect();
    let is_search =
        |control: &Control| control.kind == "search" || matches!(&*control.name, "q" | "s" | "query");
    let purpose: HashSet<_> = stems(&form.label)
        .chain(form.open_controls().any(is_search).then(|| stem("search").to_owned()))
        .collect();
    jobs.iter().any(|job| {
        let covered = fields.iter().filter(|words| words.iter().any(|word| job.parameters.contains(word)));
        // This also holds for a form with no names, which only the page's scripts ever handle.
        2 * covered.count() >= fields.len() || !job.name.is_disjoint(&purpose)
    })
}

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let own = page
        .frames
        .iter()
        .filter(|frame| frame.audit.origin == page.frames[0].audit.origin && !frame.audit.is_denied);
    let scripted = page.tools.iter().map(|each| &*each.tool).filter(|tool| tool.kind != Kind::Form);
    let jobs = LazyCell::new(|| scripted.map(Job::of).collect::<Vec<_>>());
    for form in own
        .flat_map(|frame| &frame.seen.forms)
        .filter(|form| form.name.is_none() && form.description.is_none())
    {
        let is_fit = form.open_controls().next().is_some()
            && form.controls.iter().all(|control| control.secret().is_none());
        if is_fit && !is_done_by_any(form, &jobs) {
            findings.say(format!("{} could be a tool.", form.called())).at(&form.locator.place);
        }
    }
}
