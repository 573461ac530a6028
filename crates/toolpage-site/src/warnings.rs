//! What an author should look at, though the build succeeds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toolpage_core::{csp, limits};
use toolpage_query::manifest::{Entry, Plan};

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

/// A browser reads a manifest of any size, so this does not stop a build.
pub fn of_manifest(copies: &BTreeMap<String, Vec<u8>>, tools: &[Entry]) -> Option<String> {
    let (file, _) = copies.iter().find(|(_, bytes)| bytes.len() > limits::MANIFEST_BYTES)?;
    let largest = tools.iter().max_by_key(|tool| serde_json::to_vec(tool).map_or(0, |json| json.len()))?;
    Some(format!(
        "{file}: A manifest over {} does not open with no browser. Its largest tool is {}. Shorten descriptions and schemas, or define fewer tools.",
        limits::size(limits::MANIFEST_BYTES),
        largest.name
    ))
}

/// Where a tool's data is, and how to have less of it in one file.
fn data_of(plan: &Plan) -> Option<(&str, &'static str)> {
    const OF_PAGES: &str = "Split the longest pages, or put them in [pages] exclude.";
    match plan {
        Plan::Search(plan) => Some((&plan.folder, OF_PAGES)),
        Plan::Read(folder) | Plan::List(folder) => Some((folder, OF_PAGES)),
        Plan::Table(plan) => {
            Some((&plan.folder, "Publish or filter on shorter fields, or split the collection."))
        }
        Plan::Document(file) => Some((file, "Split the source file, or make it a collection.")),
        Plan::Script(_) | Plan::Form(_) => None,
    }
}

pub fn of_data(oversized: &[String], tools: &[Entry]) -> Vec<String> {
    gather(oversized.iter().filter_map(|file| {
        let readers = tools.iter().filter_map(|tool| {
            let (place, next_step) = data_of(&tool.plan)?;
            Path::new(file).starts_with(place).then_some((tool.name.as_str(), next_step))
        });
        let (names, next_steps): (Vec<_>, Vec<_>) = readers.unzip();
        let warning = format!(
            "With no browser, a file that holds over {} fails each call of {} that needs it. {}",
            limits::size(limits::DATA_FILE_BYTES),
            names.join(" or "),
            next_steps.first()?
        );
        Some((file.as_str(), warning))
    }))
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
