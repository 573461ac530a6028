//! Where a manifest may be: behind a link, or under a known name in a folder above the page.

use url::Url;

/// Where sites keep manifests, server cards and catalogs, from their roots.
pub const WELL_KNOWN_NAMES: [&str; 7] = [
    ".well-known/webmcp.json",
    ".well-known/webmcp",
    ".well-known/mcp.json",
    ".well-known/mcp",
    ".well-known/mcp-manifest.json",
    ".well-known/mcp/server-card.json",
    ".well-known/ai-catalog.json",
];

const RELATIONS: [&str; 4] = ["mcp-manifest", "webmcp", "webmcp-manifest", "ai-catalog"];
/// Of a deep path, only the folders at either end are tried.
const NEAREST_FOLDERS: usize = 2;
const HIGHEST_FOLDERS: usize = 3;

/// Whether a `rel`, which is a list of words, has one that leads to a manifest or a catalog of them.
pub fn leads_to_manifest(rel: &str) -> bool {
    RELATIONS.iter().any(|known| rel.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case(known)))
}

/// Splits at each `separator` that is outside quotes and angle brackets.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut closer, mut is_escaped) = (None, false);
    let separates = move |c: char| {
        match closer {
            _ if std::mem::take(&mut is_escaped) => {}
            Some('"') if c == '\\' => is_escaped = true,
            Some(end) => closer = (c != end).then_some(end),
            None if c == '"' => closer = Some('"'),
            None if c == '<' => closer = Some('>'),
            None => return c == separator,
        }
        false
    };
    text.split(separates).map(str::trim)
}

/// The targets in a `Link` header that lead to a manifest.
pub fn header_links(header: &str) -> impl Iterator<Item = &str> {
    split(header, ',').filter_map(|link| {
        let mut parts = split(link, ';');
        let target = parts.next()?.strip_prefix('<')?.strip_suffix('>')?;
        let parameters: Vec<_> = parts.map(|part| part.split_once('=').unwrap_or((part, ""))).collect();
        let first = |wanted: &str| {
            let (_, value) = parameters.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))?;
            Some(value.trim().replace(['"', '\\'], ""))
        };
        // An anchor makes it a link from somewhere else.
        let is_from_here = first("anchor").is_none_or(|anchor| anchor.is_empty());
        (is_from_here && leads_to_manifest(&first("rel")?)).then_some(target)
    })
}

/// The folders that could be the root of the site that `page` is on, nearest first. `top` is the highest.
pub fn folders_above(page: &Url, top: &Url) -> Vec<Url> {
    let path = page.path().strip_prefix(top.path()).unwrap_or_default();
    // `/docs` is as likely a folder as `/docs/`.
    let is_folder = path.rsplit('/').next().is_some_and(|last| !last.is_empty() && !last.contains('.'));
    let path = format!("{}{path}{}", top.path(), if is_folder { "/" } else { "" });
    let mut ends: Vec<_> =
        path.rmatch_indices('/').map(|(at, _)| at + 1).filter(|end| *end >= top.path().len()).collect();
    if ends.len() > NEAREST_FOLDERS + HIGHEST_FOLDERS {
        ends.drain(NEAREST_FOLDERS..ends.len() - HIGHEST_FOLDERS);
    }
    let folder = |end: usize| {
        let mut folder = top.clone();
        folder.set_path(&path[..end]);
        folder
    };
    ends.into_iter().map(folder).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_link_headers() {
        let header = r#"</a,b;c.css>; rel=preload, </m.json>; title="x\", <y>; rel=z"; REL="alternate MCP-Manifest",
            <https://other.example/w>;rel=webmcp, </no>; rel="webmcp-other", broken; rel=webmcp, </none>"#;
        assert_eq!(header_links(header).collect::<Vec<_>>(), ["/m.json", "https://other.example/w"]);
    }

    #[test]
    fn tries_the_nearest_and_the_highest_folders() {
        let top = Url::parse("https://a.example/").unwrap();
        for (page, expected) in [
            ("/", "/"),
            ("/about.html?x=/y/", "/"),
            ("/docs", "/docs/ /"),
            ("/docs/es/a.html", "/docs/es/ /docs/ /"),
            ("/a/b/c/d/e/", "/a/b/c/d/e/ /a/b/c/d/ /a/b/ /a/ /"),
        ] {
            let folders = folders_above(&top.join(page).unwrap(), &top);
            assert_eq!(folders.iter().map(Url::path).collect::<Vec<_>>().join(" "), expected);
        }
    }

    #[test]
    fn only_the_first_relation_of_a_link_from_this_page_counts() {
        let header =
            r#"</a>; rel=webmcp; anchor="/other", </b>; rel; rel=webmcp, </c>; rel="web\mcp"; rel=next"#;
        assert_eq!(header_links(header).collect::<Vec<_>>(), ["/c"]);
    }
}
