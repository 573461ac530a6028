//! Which elements are part of what a page has to say.

use crate::html::{Element, Matches, Tag};

/// Where an element stands.
#[derive(Clone, Copy)]
pub struct Within<'a> {
    /// The page's main content, as marked. Otherwise the site's own header and sidebars may be anywhere.
    pub main: bool,
    /// An article or quote, whose header and footer are its own.
    pub article: bool,
    pub ignored: &'a Matches,
}

fn hides(element: Element<'_>, (name, value): (&str, &str), within: Within<'_>) -> bool {
    match name {
        "class" => {
            value.split(' ').any(|class| matches!(class, "sr-only" | "visually-hidden" | "headerlink"))
        }
        // The other tabs of a set are as much content as the one that shows first.
        "hidden" => value != "until-found" && !element.has("role", "tabpanel"),
        "aria-hidden" => value == "true" && !element.has("role", "tabpanel"),
        "style" => value.contains("none") && value.replace(' ', "").contains("display:none"),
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
        && !element.attributes().any(|attribute| hides(element, attribute, within))
        && !within.ignored.has(element)
}

/// The text of an element with its own line breaks, as in a `pre`.
pub fn raw_text(element: Element<'_>, within: Within<'_>, text: &mut String) {
    for child in element.children().filter(|child| is_content(*child, within)) {
        let before = text.len();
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
