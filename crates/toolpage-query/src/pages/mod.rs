//! Listing a site's pages, and reading one.

pub mod directory;
pub mod store;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::input::Input;
use crate::language::Linguist;
use crate::table::MOST_ITEMS;
use crate::{Files, Request, Stop, item, listing, marked};
use directory::Directory;

const ESCAPED: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?').add(b'\\').add(b'`');

/// The URL of the page at `path`, on a site whose root is at `root`.
pub fn url_of(root: &str, path: &str) -> String {
    format!("{root}{}", utf8_percent_encode(path, ESCAPED))
}

/// The path at which hosts serve a file.
pub fn served_path(file: &str) -> &str {
    file.strip_suffix("index.html")
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
        .unwrap_or(file)
}

/// The path from the site's root that `url` means.
fn path_of(url: &str, request: Request<'_>, linguist: &dyn Linguist) -> Result<String, Stop> {
    let url = url.trim();
    let local =
        url.strip_prefix(request.origin).filter(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
    let path = local.unwrap_or(url).split(['?', '#']).next().unwrap_or_default();
    if path.contains("://") || path.starts_with("//") {
        let url = Value::from(url);
        return Err(Stop::Input(format!(
            "{url} is not on this site. Give a path, such as {}.",
            request.root
        )));
    }
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    let (path, root) = (decoded(path), decoded(request.root));
    let root = root.trim_end_matches('/');
    let root_end = path.match_indices('/').nth(root.matches('/').count()).map_or(path.len(), |(at, _)| at);
    let (start, rest) = path.split_at(root_end);
    let within = if linguist.canonical(start) == linguist.canonical(root) { rest } else { &path };
    Ok(within.trim_start_matches("./").trim_start_matches('/').to_owned())
}

pub(crate) fn read(
    folder: &str,
    request: Request<'_>,
    input: &Input<'_>,
    files: &Files,
    linguist: &dyn Linguist,
) -> Result<String, Stop> {
    let url = input.text("url").unwrap_or_default();
    let path = path_of(url, request, linguist)?;
    // Hosts serve one page under several spellings.
    let short = served_path(&path);
    let stem = short.trim_end_matches('/').trim_end_matches(".html");
    let directory = Directory::open(folder, files)?;
    for spelling in
        [short.to_owned(), format!("{stem}/"), format!("{stem}.html"), format!("{short}index.htm")]
    {
        if let Some(id) = directory.find(&spelling, linguist)? {
            return Ok(Value::from(marked::markdown(&store::whole_text(folder, id, files)?, request.root)?)
                .to_string());
        }
    }
    Err(Stop::Input(format!(
        "the site has no page {}. Take a url from a search or from the list of pages.",
        Value::from(url)
    )))
}

pub(crate) fn list(
    folder: &str,
    request: Request<'_>,
    input: &Input<'_>,
    files: &Files,
    linguist: &dyn Linguist,
) -> Result<String, Stop> {
    let prefix = linguist.canonical(&path_of(input.text("prefix").unwrap_or_default(), request, linguist)?);
    let (offset, limit) = (input.count("offset"), input.count("limit").min(MOST_ITEMS));
    let wanted = offset..offset.saturating_add(limit);
    let (total, pages) = Directory::open(folder, files)?.select(&prefix, input.text("language"), wanted)?;
    let item = |page: &directory::Listed<'_>| {
        item([("url", &url_of(request.root, page.path)), ("title", page.title), ("language", page.language)])
    };
    Ok(listing(total, offset, &pages.iter().map(item).collect::<Vec<_>>()))
}
