//! What an author should look at, though the build succeeds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toolpage_core::{csp, limits};

use crate::LeftOut;
use crate::output::Disk;
use crate::scan::{LARGEST_PAGE, Scanned};

/// Each warning once, with the first file that it is about.
fn gather<'a>(warnings: impl Iterator<Item = (&'a str, String)>) -> Vec<String> {
    let mut places: BTreeMap<String, (&str, usize)> = BTreeMap::new();
    warnings.for_each(|(file, warning)| places.entry(warning).or_insert((file, 0)).1 += 1);
    let sentence = |(warning, (file, count)): (String, (&str, usize))| match count {
        1 => format!("{file}: {warning}"),
        _ => format!("{file} and {} more: {warning}", count - 1),
    };
    places.into_iter().map(sentence).collect()
}

pub fn of_pages(disk: &Disk<'_>, pages: &[(&String, Scanned)], passed_over: &[PathBuf]) -> Vec<String> {
    let own = pages
        .iter()
        .flat_map(|(file, page)| page.warnings.iter().map(|warning| (file.as_str(), warning.clone())));
    let large = pages.iter().filter(|(_, page)| page.left_out == Some(LeftOut::TooLarge));
    let large = large.map(|(file, _)| {
        (file.as_str(), format!("A page over {} is left as it is.", limits::size(LARGEST_PAGE)))
    });
    let names: Vec<_> = passed_over
        .iter()
        .map(|path| path.strip_prefix(disk.root).unwrap_or(path).to_string_lossy())
        .collect();
    let links = names
        .iter()
        .map(|name| (&**name, "Links, and names that are not Unicode, are passed over.".to_owned()));
    // Netlify and Cloudflare Pages take their headers from this file.
    let headers = disk.read("_headers").ok().flatten().unwrap_or_default();
    let headers = String::from_utf8_lossy(&headers);
    let policies = headers.lines().filter_map(|line| line.split_once(':'));
    let policies = policies.filter(|(name, _)| name.trim().eq_ignore_ascii_case("content-security-policy"));
    let obstacles = policies
        .flat_map(|(_, policy)| csp::obstacles(policy, None))
        .map(|obstacle| ("_headers", obstacle.to_string()));
    gather(own.chain(large).chain(links).chain(obstacles))
}

pub fn of_config(config: &Path, folder: &Path) -> Option<String> {
    let is_served = config.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?);
    is_served.then(|| {
        format!(
            "{} is in the site's folder. A web host serves it and any source file there whole, with drafts and unlisted fields. Keep them outside.",
            config.display()
        )
    })
}
