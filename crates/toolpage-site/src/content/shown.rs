//! Which elements are part of what a page has to say.

use crate::html::{Element, Matches, Tag};

/// Where an element stands.
#[derive(Clone, Copy)]
pub struct Within<'a> {
    /// The page's main content, as marked. Otherwise the site's own header and sidebars may be anywhere.
    pub main: bool,
    /// An article or quote, whose header and footer are its own.
    pub article: bool,
    /// A listing of code, or the table around one.
    pub code: bool,
    pub ignored: &'a Matches,
}

fn declares(style: &str, declaration: &str) -> bool {
    style.contains("none") && style.replace(' ', "").contains(declaration)
}

/// Whether the page keeps it from view, whatever it is.
pub fn is_hidden(element: Element<'_>) -> bool {
    element.tag() == Tag::Widget || is_concealed(element)
}

fn is_concealed(element: Element<'_>) -> bool {
    let conceals = |(name, value)| match name {
        "hidden" => value != "until-found",
        "aria-hidden" => value == "true",
        "style" => declares(value, "display:none"),
        _ => false,
    };
    // The other tabs of a set are as much content as the one that shows first.
    element.attributes().any(conceals) && !element.has("role", "tabpanel")
}

/// Whether an attribute marks its element as something other than content.
fn sets_aside(element: Element<'_>, (name, value): (&str, &str), within: Within<'_>) -> bool {
    match name {
        "class" => value.split_ascii_whitespace().any(|class| match class {
            "sr-only" | "visually-hidden" | "screen-reader-text" | "skip-link" | "headerlink" => true,
            // Line numbers, as Pygments, Chroma, Rouge and Hexo write them.
            "linenos" | "lineno" | "lnt" | "ln" | "gutter" | "rouge-gutter" => {
                within.code && element.tag() != Tag::Pre
            }
            _ => false,
        }),
        // What cannot be copied with code is a line number or a prompt.
        "style" if within.code && declares(value, "user-select:none") => true,
        // A page from before there were elements for these.
        "id" if element.tag() == Tag::Block && !within.main && !within.article => {
            element.text() == "div" && matches!(value, "header" | "footer" | "sidebar" | "nav" | "navbar")
        }
        "role" => match value {
            "navigation" | "search" | "dialog" | "menu" | "menubar" | "toolbar" => true,
            "banner" | "contentinfo" | "complementary" => !within.main,
            _ => false,
        },
        "data-toolpage-ignore" | "data-pagefind-ignore" => true,
        _ => false,
    }
}

pub fn is_content(element: Element<'_>, within: Within<'_>) -> bool {
    let is_text = match element.tag() {
        Tag::Text => return true,
        Tag::Widget | Tag::Foreign | Tag::Nav | Tag::Control => false,
        tag if tag.is_for_head() => false,
        // The question of an accordion is a button.
        Tag::Button => element.attribute("aria-expanded").is_some() && within.main,
        Tag::Footer => within.article,
        Tag::Header | Tag::Aside => within.main || within.article,
        _ => true,
    };
    is_text
        && !element.attributes().any(|attribute| sets_aside(element, attribute, within))
        && !is_concealed(element)
        && !within.ignored.has(element)
}

/// For a line of code that only its colour shows to be removed or added.
fn change_mark(line: Element<'_>) -> &'static str {
    let has =
        |name| line.attribute("class").is_some_and(|classes| classes.split(' ').any(|class| class == name));
    match (has("ec-line"), has("diff")) {
        (true, _) if has("del") => "- ",
        (true, _) if has("ins") => "+ ",
        (_, true) if has("remove") => "- ",
        (_, true) if has("add") => "+ ",
        _ => "",
    }
}

/// The text of an element with its own line breaks, as in a `pre`.
pub fn raw_text(element: Element<'_>, within: Within<'_>, text: &mut String) {
    for child in element.children().filter(|child| is_content(*child, within)) {
        let before = text.len();
        if within.code && (before == 0 || text.ends_with('\n')) {
            text.push_str(change_mark(child));
        }
        match child.tag() {
            Tag::Text => text.push_str(child.text()),
            Tag::Break => text.push('\n'),
            _ => raw_text(child, within, text),
        }
        // Some highlighters make each line a block.
        if child.tag().is_block() && (text.len() == before || !text.ends_with('\n')) {
            text.push('\n');
        }
    }
}
