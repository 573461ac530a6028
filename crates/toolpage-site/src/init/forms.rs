//! The forms in a built site that are not tools yet.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use crate::html::{self, Element, Tag};

const MOST_PAGES: usize = 300;
const MOST_FORMS: usize = 10;
const NOT_FOR_AGENTS: [&str; 6] = ["hidden", "submit", "button", "reset", "image", "file"];

pub struct Form {
    pub name: String,
    pub selector: String,
    pub page: String,
    pub controls: IndexSet<String>,
}

fn attribute<'a>(element: Element<'a>, name: &str) -> Option<&'a str> {
    element.attribute(name).filter(|value| !value.is_empty())
}

/// `None` unless an agent could use it, and a selector can name it.
fn suggested(form: Element<'_>, page: &str) -> Option<Form> {
    let is_plain = |value: &&str| !value.contains(|c: char| c.is_control() || matches!(c, '\'' | '\\' | '&'));
    let mut keys = ["id", "name", "action", "class"].into_iter();
    let (key, value) = keys.find_map(|key| Some((key, attribute(form, key).filter(is_plain)?)))?;
    let is_word = value.starts_with(|c: char| c.is_ascii_alphabetic())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let selector =
        if key == "id" && is_word { format!("#{value}") } else { format!("form[{key}='{value}']") };
    let name = value.rsplit(['/', ' ']).find(|part| !part.is_empty()).unwrap_or("form").to_owned();
    let inputs = form.outermost(|each| matches!(each.tag(), Tag::Input | Tag::Control));
    let is_for_agents = |input: &&Element<'_>| !NOT_FOR_AGENTS.iter().any(|kind| input.has("type", kind));
    let names = inputs.iter().filter(is_for_agents).filter_map(|input| attribute(*input, "name"));
    let controls: IndexSet<_> = names.map(str::to_owned).collect();
    // Signing in is for a person.
    let is_sign_in = inputs.iter().any(|input| input.has("type", "password"));
    let is_wanted = attribute(form, "toolname").is_none() && !is_sign_in && !controls.is_empty();
    is_wanted.then(|| Form { name, selector, page: page.to_owned(), controls })
}

pub fn survey(site: &Path) -> Vec<Form> {
    let mut pages = super::files(site, |_| false);
    pages.retain(|path| path.ends_with(".html") || path.ends_with(".htm"));
    pages.sort_by_key(|path| path.matches('/').count());
    let mut forms = IndexMap::new();
    for page in pages.iter().take(MOST_PAGES) {
        let bytes = std::fs::read(site.join(page)).unwrap_or_default();
        let (_, document) = html::open(&bytes);
        let found = document.root().outermost(|element| element.tag() == Tag::Form);
        for form in found.into_iter().filter_map(|form| suggested(form, page)) {
            forms.entry(form.selector.clone()).or_insert(form);
        }
    }
    forms.into_values().take(MOST_FORMS).collect()
}
