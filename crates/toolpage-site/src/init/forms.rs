//! The forms in a built site that are not tools yet.

use std::path::Path;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use indexmap::{IndexMap, IndexSet};

const MOST_PAGES: usize = 300;
const MOST_FORMS: usize = 10;
const NOT_FOR_AGENTS: [&str; 6] = ["hidden", "submit", "button", "reset", "image", "file"];

pub struct Form {
    pub name: String,
    pub selector: String,
    pub page: String,
    pub controls: IndexSet<String>,
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    let value = String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?);
    Some(value.into_owned()).filter(|value| !value.is_empty())
}

/// A form that a selector can name.
fn start(tag: &StartTag<()>, page: &str) -> Option<Form> {
    let is_plain =
        |value: &String| !value.contains(|c: char| c.is_control() || matches!(c, '\'' | '\\' | '&'));
    let mut keys = ["id", "name", "action", "class"].into_iter();
    let (key, value) = keys.find_map(|key| Some((key, attribute(tag, key).filter(is_plain)?)))?;
    let is_word = value.starts_with(|c: char| c.is_ascii_alphabetic())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let selector =
        if key == "id" && is_word { format!("#{value}") } else { format!("form[{key}='{value}']") };
    let name = value.rsplit(['/', ' ']).find(|part| !part.is_empty()).unwrap_or("form").to_owned();
    Some(Form { name, selector, page: page.to_owned(), controls: IndexSet::new() })
}

fn forms_of(html: &[u8], page: &str) -> Vec<Form> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut forms, mut open) = (Vec::new(), None);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) if **tag.name == *b"form" => {
                open = start(&tag, page).filter(|_| attribute(&tag, "toolname").is_none());
            }
            Token::StartTag(tag) if matches!(&**tag.name, b"input" | b"select" | b"textarea") => {
                let kind = attribute(&tag, "type").unwrap_or_default().to_lowercase();
                // Signing in is for a person.
                open = open.filter(|_| kind != "password");
                if let Some(form) = open.as_mut().filter(|_| !NOT_FOR_AGENTS.contains(&&*kind)) {
                    form.controls.extend(attribute(&tag, "name"));
                }
            }
            Token::EndTag(tag) if **tag.name == *b"form" => forms.extend(open.take()),
            _ => {}
        }
    }
    forms
}

pub fn survey(site: &Path) -> Vec<Form> {
    let mut pages = super::files(site, |_| false);
    pages.retain(|path| path.ends_with(".html") || path.ends_with(".htm"));
    pages.sort_by_key(|path| path.matches('/').count());
    let mut forms = IndexMap::new();
    for page in pages.iter().take(MOST_PAGES) {
        let html = std::fs::read(site.join(page)).unwrap_or_default();
        for form in forms_of(&html, page).into_iter().filter(|form| !form.controls.is_empty()) {
            forms.entry(form.selector.clone()).or_insert(form);
        }
    }
    forms.into_values().take(MOST_FORMS).collect()
}
