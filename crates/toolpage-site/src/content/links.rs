//! Links, made independent of the page that they stand on.

use percent_encoding::percent_encode_byte;
use toolpage_query::marked::ROOT;
use toolpage_query::pages::url_of;

/// A longer `<base href>` is passed over, since every link would repeat it.
const LONGEST_BASE: usize = 2048;
/// These would end a link, or the cell that it stands in.
const SYNTAX: [char; 8] = [' ', '(', ')', '<', '>', '|', '\\', '`'];

/// Where a page is.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// Its file, from the site's root.
    pub file: &'a str,
    /// Its `<base href>`.
    pub base: Option<&'a str>,
}

fn has_scheme(href: &str) -> bool {
    let rest = href.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    href.starts_with(|c: char| c.is_ascii_alphabetic()) && rest.starts_with(':')
}

/// `href` as seen from the document at `from`. Both may start with [`ROOT`].
fn join(from: &str, href: &str) -> String {
    if href.starts_with('/') || has_scheme(href) {
        return href.to_owned();
    }
    let host = from.find("//").filter(|at| *at == 0 || from.find(':') == Some(at - 1)).map(|at| at + 2);
    let root_length = host.map_or(0, |host| from[host..].find('/').map_or(from.len(), |path| host + path));
    let (root, path) = from.split_at((root_length + 1).min(from.len()));
    let (mut folder, mut rest) = (&path[..path.rfind('/').map_or(0, |slash| slash + 1)], href);
    let mut above = 0;
    loop {
        match rest.split_once('/').unwrap_or((rest, "")) {
            (".", after) => rest = after,
            ("..", after) => {
                above += usize::from(folder.is_empty());
                folder = &folder[..folder.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)];
                rest = after;
            }
            _ => return [root, &"../".repeat(above), folder, rest].concat(),
        }
    }
}

/// As browsers read it: without control characters, and with a backslash in the path as a slash.
fn cleaned(href: &str) -> String {
    let href = href.replace(char::is_control, "");
    let href = href.trim();
    let (path, rest) = href.split_at(href.find(['?', '#']).unwrap_or(href.len()));
    path.replace('\\', "/") + rest
}

/// Where a link leads, fit to stand in Markdown. `None` for one within the page, or to a script or inline data.
pub fn resolve(href: &str, place: Place<'_>) -> Option<String> {
    let href = cleaned(href);
    let is_scheme =
        |scheme: &str| href.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    if href.is_empty() || href.starts_with(['#', '?']) || is_scheme("javascript:") || is_scheme("data:") {
        return None;
    }
    let own = url_of(ROOT.encode_utf8(&mut [0; 4]), place.file);
    let base = place.base.filter(|base| base.len() <= LONGEST_BASE);
    let url = join(&base.map_or(own.clone(), |base| join(&own, &cleaned(base))), &href);
    if !url.contains(SYNTAX) {
        return Some(url);
    }
    Some(SYNTAX.iter().fold(url, |url, mark| url.replace(*mark, percent_encode_byte(*mark as u8))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_start_at_the_root() {
        for (base, href, expected) in [
            (None, "c.html#x", Some("~a/b/c.html#x")),
            (None, "../", Some("~a/")),
            (None, "..", Some("~a/")),
            (None, "./../../x (1).png", Some("~x%20%281%29.png")),
            (None, "../../../up", Some("~../up")),
            (None, "/top", Some("/top")),
            (None, "mailto:a@b.example", Some("mailto:a@b.example")),
            (None, "#here", None),
            (None, " JavaScript:go()", None),
            (None, "java\nscript:go()", None),
            (None, r"..\c|d?\", Some("~a/c%7Cd?%5C")),
            (Some("é:"), "x", Some("~a/b/x")),
            (Some("/a//b/"), "../../x", Some("/x")),
            (Some("/docs/"), "x", Some("/docs/x")),
            (Some("https://b.example/d/e"), "../x", Some("https://b.example/x")),
            (Some("../"), "x", Some("~a/x")),
        ] {
            let url = resolve(href, Place { file: "a/b/index.html", base });
            assert_eq!(url.map(|url| url.replace(ROOT, "~")).as_deref(), expected, "{href}");
        }
    }
}
