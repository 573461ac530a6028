//! Links, made independent of the page that they stand on.

use toolpage_query::marked::ROOT;
use toolpage_query::pages::url_of;

/// A longer `<base href>` is passed over, since every link would repeat it.
const LONGEST_BASE: usize = 2048;

/// Where a page is.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// Its file, from the site's root.
    pub file: &'a str,
    /// Its `<base href>`.
    pub base: Option<&'a str>,
}

fn has_scheme(href: &str) -> bool {
    href.find([':', '/', '?', '#']).is_some_and(|end| href[end..].starts_with(':'))
}

/// `href` as seen from the document at `from`. Both may start with [`ROOT`].
fn join(from: &str, href: &str) -> String {
    if href.starts_with('/') || has_scheme(href) {
        return href.to_owned();
    }
    let root_length = from
        .find("//")
        .map_or(0, |scheme| from[scheme + 2..].find('/').map_or(from.len(), |host| scheme + 2 + host));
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

/// Where a link leads, fit to stand in Markdown. `None` for one within the page, or to a script or inline data.
pub fn resolve(href: &str, place: Place<'_>) -> Option<String> {
    let href = href.trim();
    let is_scheme =
        |scheme: &str| href.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    if href.is_empty() || href.starts_with(['#', '?']) || is_scheme("javascript:") || is_scheme("data:") {
        return None;
    }
    let href = href.replace(char::is_control, "");
    let own = url_of(ROOT.encode_utf8(&mut [0; 4]), place.file);
    let base = place.base.filter(|base| base.len() <= LONGEST_BASE);
    let url = join(&base.map_or(own.clone(), |base| join(&own, &base.replace(char::is_control, ""))), &href);
    if !url.contains([' ', '(', ')', '<', '>']) {
        return Some(url);
    }
    Some(
        url.replace(' ', "%20")
            .replace('(', "%28")
            .replace(')', "%29")
            .replace('<', "%3C")
            .replace('>', "%3E"),
    )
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
            (Some("/docs/"), "x", Some("/docs/x")),
            (Some("https://b.example/d/e"), "../x", Some("https://b.example/x")),
            (Some("../"), "x", Some("~a/x")),
        ] {
            let url = resolve(href, Place { file: "a/b/index.html", base });
            assert_eq!(url.map(|url| url.replace(ROOT, "~")).as_deref(), expected, "{href}");
        }
    }
}
