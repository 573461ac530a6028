//! A page's main content, as Markdown.

mod labels;
mod links;
mod markdown;
#[cfg(test)]
mod properties;
mod shown;

pub use links::{Place, resolve};

use crate::html::{Document, Element, Head, Matches, Tag};

/// The longest title that is kept.
const TITLE_CHARS: usize = 300;

pub struct Content {
    pub title: String,
    /// [Marked](toolpage_query::marked) Markdown, which starts with a heading.
    pub text: String,
    /// The plain text of its headings.
    pub headings: String,
}

/// What the author's selectors say of one page.
pub struct Choice<'a> {
    pub content: &'a Matches,
    pub ignored: &'a Matches,
}

/// The elements that hold the main content, if the page or its author says which.
fn main_parts<'a>(root: Element<'a>, choice: &Choice<'_>) -> Option<Vec<Element<'a>>> {
    let is_main = |element: Element<'_>| element.tag() == Tag::Main || element.has("role", "main");
    let shown_mains = || {
        let mut found = root.outermost(|element| is_main(element) || shown::is_hidden(element));
        found.retain(|element| !shown::is_hidden(*element));
        found
    };
    let searches: [&dyn Fn() -> Vec<Element<'a>>; 4] = [
        &|| root.outermost(|element| choice.content.has(element)),
        &|| root.outermost(|element| element.attribute("data-pagefind-body").is_some()),
        &shown_mains,
        // Some pages hide all that they have until a script has run.
        &|| root.outermost(is_main),
    ];
    let parts = searches.into_iter().map(|search| search()).find(|parts| !parts.is_empty())?;
    // `html` and `body` hold nothing in our tree.
    Some(if parts.iter().any(|part| part.tag() == Tag::Frame) { vec![root] } else { parts })
}

pub fn extract(document: &Document, head: &Head<'_>, choice: &Choice<'_>, place: Place<'_>) -> Content {
    let main = main_parts(document.root(), choice);
    let rendered = markdown::render(
        main.as_deref().unwrap_or(&[document.root()]),
        main.is_some(),
        choice.ignored,
        place,
    );
    // `<title>` tends to add the site's name, and a heading outside the main content may be only that name.
    let first = rendered.headings.first();
    let title = first
        .filter(|(level, text)| {
            head.title.is_empty()
                || head.title.starts_with(text)
                || (*level == 1 && head.title.contains(text))
        })
        .or_else(|| rendered.headings.iter().find(|(level, _)| *level == 1 && main.is_some()))
        .map_or(&*head.title, |(_, text)| text);
    let title = [title, place.file].into_iter().find(|title| !title.is_empty()).unwrap_or_default();
    let title = toolpage_core::text::clip(title, TITLE_CHARS).into_owned();
    let is_titled = rendered.headings.iter().any(|(_, text)| *text == title);
    Content {
        text: if is_titled { rendered.text } else { markdown::titled(&title, &rendered.text) },
        headings: rendered.headings.iter().flat_map(|(_, text)| [text, "\n"]).collect(),
        title,
    }
}
