//! Rules about forms. Their fixtures are in `tests/check/`, since they need a browser.

mod autosubmitted_secret;
mod form_could_be_tool;
mod form_missing_description;
mod form_missing_name;
mod form_missing_submit;
mod nameless_control;
mod nameless_required_control;
mod refused_form;
mod undescribed_control;
mod vanishing_control;

pub const GROUP: crate::Group = crate::Group {
    title: "Forms",
    rules: &[
        &form_missing_name::RULE,
        &form_missing_description::RULE,
        &refused_form::RULE,
        &form_missing_submit::RULE,
        &nameless_required_control::RULE,
        &nameless_control::RULE,
        &vanishing_control::RULE,
        &undescribed_control::RULE,
        &autosubmitted_secret::RULE,
        &form_could_be_tool::RULE,
    ],
};

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use toolpage_core::names::own_name;
use toolpage_core::text::quote;
use toolpage_core::{Kind, Tool};

use crate::evidence::PageEvidence;
use crate::seen::{Control, Form};
use crate::{Draft, Findings};

fn forms(page: &PageEvidence) -> impl Iterator<Item = &Form> {
    page.frames.iter().flat_map(|frame| &frame.seen.forms)
}

/// The forms that did become tools.
fn form_tools(page: &PageEvidence) -> impl Iterator<Item = (&Form, &Tool)> {
    let tools = page.tools.iter().map(|each| &*each.tool).filter(|tool| tool.kind == Kind::Form);
    let by_name: HashMap<_, _> = tools.map(|tool| (&tool.name, tool)).collect();
    page.frames.iter().flat_map(move |frame| {
        let mut own: HashMap<_, _> =
            frame.audit.tools.iter().filter_map(|name| Some((own_name(name), *by_name.get(name)?))).collect();
        let described = frame.seen.forms.iter().filter(|form| form.description.is_some());
        described.filter_map(move |form| Some((form, own.remove(form.name.as_deref()?)?)))
    })
}

fn parameter<'a>(tool: &'a Tool, control: &Control) -> Option<&'a Value> {
    tool.input_schema.value()["properties"].get(&control.name)
}

fn say_of<'a>(findings: &'a mut Findings<'_>, form: &Form, message: impl Into<String>) -> &'a mut Draft {
    findings.say(message).at(&form.locator.place).tool(form.name.as_deref().unwrap_or_default())
}

impl Form {
    fn called(&self) -> String {
        if self.label.is_empty() { "A form".to_owned() } else { format!("The form {}", quote(&self.label)) }
    }

    /// Those that a person can fill.
    fn open_controls(&self) -> impl Iterator<Item = &Control> {
        self.controls.iter().filter(|control| !control.is_locked && control.kind != "hidden")
    }

    /// The first of those with each name.
    fn parameters(&self) -> impl Iterator<Item = &Control> {
        let mut names = HashSet::new();
        self.open_controls().filter(move |control| !control.name.is_empty() && names.insert(&control.name))
    }
}

impl Control {
    fn called(&self) -> String {
        match [&self.name, &self.id].into_iter().find(|name| !name.is_empty()) {
            Some(name) => format!("The control {}", quote(name)),
            None => format!("A control of type {}", quote(&self.kind)),
        }
    }

    /// What it takes, if that is a secret.
    fn secret(&self) -> Option<&'static str> {
        let name = self.name.to_lowercase().replace(['-', '_'], "");
        let is_payment =
            ["cardnumber", "ccnumber", "creditcard", "cvc", "cvv"].iter().any(|sign| name.contains(sign));
        match &*self.autocomplete {
            hint if self.kind == "password" || hint.contains("password") => Some("a password"),
            hint if hint.contains("one-time-code") => Some("a one-time code"),
            hint if hint.contains("cc-") || is_payment || name == "iban" => Some("payment details"),
            _ => None,
        }
    }
}
