//! What a page says by position or by picture, and Markdown has to say in words.

use std::collections::{BTreeMap, BTreeSet};

use crate::html::{Element, Tag};

/// A longer text is not a label.
const LONGEST_LABEL: usize = 200;

fn text_of(element: Element<'_>) -> String {
    element.descendants().filter(|inner| inner.tag() == Tag::Text).map(Element::text).collect()
}

/// The id of the tab that names a panel.
pub fn tab_of(panel: Element<'_>) -> Option<&str> {
    panel.attribute("aria-labelledby").filter(|_| panel.tag().is_block() && panel.has("role", "tabpanel"))
}

/// The text of each tab that names a panel, by its id.
pub fn tabs<'a>(parts: &[Element<'a>]) -> BTreeMap<&'a str, String> {
    let named: BTreeSet<_> = parts.iter().flat_map(|part| part.descendants()).filter_map(tab_of).collect();
    let tabs = parts.iter().flat_map(|part| part.outermost(|element| element.has("role", "tab")));
    let labels = tabs.filter_map(|tab| Some((*named.get(tab.attribute("id")?)?, text_of(tab))));
    labels.filter(|(_, text)| text.len() <= LONGEST_LABEL).collect()
}

/// Whether a link and the element after it are two words, which only a style sheet keeps apart.
pub fn are_apart(link: Element<'_>, next: Element<'_>) -> bool {
    // Later scripts include those that are written without spaces.
    let is_letter = |c: char| c.is_alphanumeric() && c < '\u{e00}';
    link.tag() == Tag::Anchor
        && (next.tag() == Tag::Anchor || next.tag() == Tag::Inline && next.text() == "span")
        && text_of(link).ends_with(is_letter)
        && text_of(next).starts_with(is_letter)
}

/// The title of a callout, such as "Caution", where it is hidden as a repeat of the label.
pub fn callout(aside: Element<'_>) -> Option<&str> {
    let first = aside.children().find(|child| child.tag() != Tag::Text)?;
    aside.attribute("aria-label").filter(|_| first.has("aria-hidden", "true"))
}

/// A formula's source. Its symbols alone would run together, and a half would read as 12.
pub fn formula(math: Element<'_>) -> Option<String> {
    let source = math.descendants().find(|inner| inner.has("encoding", "application/x-tex"));
    source.map(text_of).or_else(|| math.attribute("alttext").map(str::to_owned))
}

/// The box of an item in a list of tasks, which unlike a form's cannot be changed.
pub fn task_box(input: Element<'_>) -> Option<&'static str> {
    let is_task = input.has("type", "checkbox") && input.attribute("disabled").is_some();
    is_task.then(|| if input.attribute("checked").is_some() { "[x]" } else { "[ ]" })
}
