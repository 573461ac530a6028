//! What we insert in a page. All of it is marked, so that a later build can take it out again.

use std::fmt::Write;

use toolpage_query::manifest::LINKED;

use crate::BuildError;
use crate::definition::{Form, Site};
use crate::html::{Document, Edit, Element, Head, MARK, Matches, Tag};

/// ASCII that is safe between double quotes, whatever the page's encoding.
fn attribute_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            ' '..='~' if !matches!(c, '"' | '&' | '<' | '>') => escaped.push(c),
            _ => _ = write!(escaped, "&#{};", u32::from(c)),
        }
    }
    escaped
}

fn our_attributes(element: Element<'_>) -> impl Iterator<Item = &str> {
    let listed = element.attribute(MARK).unwrap_or_default();
    ["toolname", "tooldescription", "toolautosubmit", "toolparamdescription"]
        .into_iter()
        .filter(move |ours| listed.split(' ').any(|name| name == *ours))
}

fn is_authors(element: Element<'_>, name: &str) -> bool {
    element.attribute(name).is_some() && our_attributes(element).all(|ours| ours != name)
}

/// Takes out what an earlier build put in.
pub fn removals(document: &Document, source: &str) -> Vec<Edit<String>> {
    if !source.contains(MARK) {
        return Vec::new();
    }
    let mut ranges = Vec::new();
    for element in document.root().descendants().filter(|element| element.attribute(MARK).is_some()) {
        if matches!(element.tag(), Tag::Link | Tag::Meta | Tag::Script) {
            ranges.push(element.source_range());
        } else if our_attributes(element).next().is_some() {
            ranges.extend(
                our_attributes(element)
                    .chain([MARK])
                    .filter_map(|name| element.attribute_range(name, source)),
            );
        }
    }
    ranges.into_iter().map(|range| Edit { range, with: String::new() }).collect()
}

/// The tags for the head of the page at `file`.
pub fn head_tags(
    document: &Document,
    head: &Head<'_>,
    file: &str,
    site: &Site,
    loader: &str,
) -> Edit<String> {
    // Relative addresses work under any path, unless the page resolves them from somewhere else.
    let is_movable = head.base.is_none() && !super::is_error_page(file);
    let root = match &site.base {
        Some(base) => attribute_text(base),
        None if is_movable => "../".repeat(file.matches('/').count()),
        None => "/".to_owned(),
    };
    let token = site.origin_trial.as_deref().map(attribute_text);
    let token = token.map(|token| format!(r#"<meta http-equiv="origin-trial" content="{token}" {MARK}>"#));
    let with = format!(
        r#"{}<link rel="mcp-manifest" href="{root}{LINKED}" {MARK}><script defer src="{root}{loader}" {MARK}></script>"#,
        token.unwrap_or_default()
    );
    Edit { range: document.head_end..document.head_end, with }
}

fn add_attributes(element: Element<'_>, attributes: &[(&str, &str)]) -> Edit<String> {
    let mut with = String::new();
    attributes.iter().for_each(|(name, value)| _ = write!(with, r#" {name}="{}""#, attribute_text(value)));
    let names: Vec<_> = attributes.iter().map(|(name, _)| *name).collect();
    let _ = write!(with, r#" {MARK}="{}""#, names.join(" "));
    let after_name = element.source_start() + 1 + element.text().len();
    Edit { range: after_name..after_name, with }
}

/// A form that has been made a tool.
pub struct Annotated {
    pub name: String,
    /// The names of its controls.
    pub controls: Vec<String>,
}

/// Makes tools of the forms that match, adding to `edits`.
pub fn annotate_forms(
    document: &Document,
    file: &str,
    forms: &[Form],
    matches: &[Matches],
    edits: &mut Vec<Edit<String>>,
) -> Result<Vec<Annotated>, BuildError> {
    let (mut annotated, mut taken) = (Vec::new(), Vec::new());
    for (form, matches) in forms.iter().zip(matches).filter(|(_, matches)| !matches.is_empty()) {
        let refusal = |problem| BuildError::Form { name: form.name.clone(), file: file.to_owned(), problem };
        let element = match document.root().outermost(|element| matches.has(element))[..] {
            [] => continue,
            [element] if element.tag() == Tag::Form => element,
            [_] => return Err(refusal("something that is not a form. Select the <form> itself")),
            _ => {
                return Err(refusal(
                    "more than one element, and a page's tools need different names. Narrow it",
                ));
            }
        };
        let mut attributes = vec![("toolname", &*form.name), ("tooldescription", &form.description)];
        if attributes.iter().any(|(name, _)| is_authors(element, name))
            || taken.contains(&element.source_start())
        {
            return Err(refusal("a form that is a tool already. Define it in one place"));
        }
        taken.push(element.source_start());
        attributes.extend(
            (form.submits_itself && !is_authors(element, "toolautosubmit")).then_some(("toolautosubmit", "")),
        );
        edits.push(add_attributes(element, &attributes));

        let mut controls = Vec::new();
        for control in element.outermost(|each| matches!(each.tag(), Tag::Input | Tag::Control)) {
            let Some(name) = control.attribute("name") else { continue };
            let described = form.params.iter().find(|(param, _)| param == name);
            if let Some((_, text)) = described.filter(|_| !is_authors(control, "toolparamdescription")) {
                edits.push(add_attributes(control, &[("toolparamdescription", text)]));
            }
            controls.push(name.to_owned());
        }
        annotated.push(Annotated { name: form.name.clone(), controls });
    }
    Ok(annotated)
}
