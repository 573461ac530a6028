//! Pages that only send their visitors on.

use super::{Document, Element, Tag};
use crate::javascript::{tokens, unquoted};

/// After a longer wait than this, a page is meant to be read first.
const LONGEST_REDIRECT_SECONDS: f32 = 10.0;
/// A stub has no more than this of each. Anything larger is taken for a real page, whatever its scripts do.
const STUB_TEXT_BYTES: usize = 300;
const STUB_SCRIPT_BYTES: usize = 4096;
const DOWNLOADS: [&str; 10] = ["apk", "deb", "dmg", "exe", "gz", "ics", "msi", "pkg", "rpm", "zip"];

/// Where the `content` of a refresh leads.
pub fn by_refresh(refresh: &str) -> Option<&str> {
    let (seconds, target) = refresh.split_once([';', ','])?;
    let target = target.trim();
    let named = target.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"));
    let target = named.map_or(target, |(_, url)| url).trim().trim_matches(['"', '\'']);
    let is_soon = seconds.trim().parse().is_ok_and(|seconds: f32| seconds <= LONGEST_REDIRECT_SECONDS);
    (is_soon && !target.is_empty()).then_some(target)
}

/// A statement that leaves the page.
struct Departure<'a> {
    /// Empty unless it is written out.
    target: &'a str,
    /// It is in no block, and follows no condition.
    is_certain: bool,
}

fn departure(code: &str) -> Option<Departure<'_>> {
    let (tokens, mut depth) = (tokens(code), 0);
    (0..tokens.len()).find_map(|place| {
        let (before, rest) = tokens.split_at(place);
        depth += i32::from(matches!(rest[0], "{" | "(")) - i32::from(matches!(rest[0], "}" | ")"));
        let value = match rest {
            ["location", ".", "replace" | "assign", "(", value @ ..]
            | ["location", ".", "href", "=", value @ ..]
            | ["location", "=", value @ ..] => value,
            _ => return None,
        };
        let before = match before {
            [before @ .., "window" | "document" | "self" | "top", "."] => before,
            [.., "." | "var" | "let" | "const"] => return None,
            _ => before,
        };
        let target = match value {
            [] | ["=" | ">", ..] => return None,
            [first, ..] => unquoted(first).unwrap_or_default(),
        };
        Some(Departure { target, is_certain: depth == 0 && matches!(before, [] | [.., ";" | "}"]) })
    })
}

/// The code within a script's tags, or nothing if today's browsers do not run it.
fn code_of<'a>(script: Element<'_>, source: &'a str) -> &'a str {
    let kind = script.attribute("type").unwrap_or_default().to_ascii_lowercase();
    let is_code = (kind.is_empty() || kind == "module" || kind.contains("javascript"))
        && script.attribute("nomodule").is_none();
    let content = source.get(script.content_range()).filter(|_| is_code).unwrap_or_default();
    content.rsplit_once("</").map_or(content, |(code, _)| code)
}

/// A fragment, an address for another program, and a download all leave the page where it is.
fn leads_to_a_page(target: &str) -> bool {
    let path = target.split(['?', '#']).next().unwrap_or_default();
    let scheme = path.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
    let ending = path.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
    !target.starts_with('#')
        && scheme.is_none_or(|scheme| matches!(scheme, "http" | "https"))
        && ending.is_none_or(|ending| !DOWNLOADS.contains(&ending.as_str()))
}

/// Where a page leads that has next to nothing but a script which leaves it.
pub fn by_script<'a>(document: &Document, source: &'a str) -> Option<&'a str> {
    let (mut text, mut scripts, mut loads_code) = (String::new(), Vec::new(), false);
    let mut shown = vec![document.root().children()];
    while let Some(siblings) = shown.last_mut() {
        let Some(element) = siblings.next() else {
            shown.pop();
            continue;
        };
        match element.tag() {
            Tag::Script if element.attribute("src").is_some() => {
                loads_code |= element.attribute(super::MARK).is_none()
            }
            Tag::Script => scripts.push(code_of(element, source)),
            Tag::Text if text.len() + element.text().trim().len() > STUB_TEXT_BYTES => return None,
            Tag::Text => text += element.text().trim(),
            Tag::Image | Tag::Widget | Tag::Foreign | Tag::Input | Tag::Control | Tag::Button => return None,
            tag if tag.is_for_head() => {}
            _ => shown.push(element.children()),
        }
    }
    if scripts.iter().map(|code| code.len()).sum::<usize>() > STUB_SCRIPT_BYTES {
        return None;
    }
    // A departure that may not happen counts only where nothing else could fill the page.
    let is_bare = !loads_code && (text.is_empty() || text.to_lowercase().contains("redirecting"));
    let mut departures =
        scripts.into_iter().filter_map(departure).filter(|departure| leads_to_a_page(departure.target));
    departures.find(|departure| departure.is_certain || is_bare).map(|departure| departure.target)
}
