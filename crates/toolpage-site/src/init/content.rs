//! The content folders and data files of a project, read just as a build would read them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use indexmap::IndexMap;

use crate::Error;
use crate::config::{self, FILE_NAME};
use crate::error::Place;
use crate::sources::{self, CsvOptions, Format, Found, Records, field};

const MOST_SOURCES: usize = 30;
/// With more files than this in a folder, each is taken for one record.
const MOST_SINGLE_FILES: usize = 8;
const NOT_CONTENT: [&str; 10] =
    ["target", "themes", "vendor", "public", "static", "archetypes", "test", "tests", "_drafts", "_includes"];
/// Outside these, JSON, YAML and TOML files are mostly the settings of other programs.
const DATA_FOLDERS: [&str; 4] = ["data", "_data", "content", "_content"];
const LANGUAGE_FIELDS: [&str; 3] = ["locale", "language", "lang"];

pub struct Source {
    /// The name of the file or the folder.
    pub name: String,
    pub from: String,
    /// It is one file, and not a set of records.
    pub is_document: bool,
    pub records: usize,
    /// The commonest first.
    pub fields: Vec<String>,
    pub language_field: Option<&'static str>,
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder whose collection a file belongs to: the first that is not only there to hold others.
fn home_of(path: &str) -> &str {
    let holds_others = |name: &str| {
        name == "src"
            || DATA_FOLDERS.contains(&name)
            || name.split('-').next().is_some_and(|language| language.len() == 2)
    };
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.find(|folder| !holds_others(name_of(folder))).unwrap_or(folder_of(path))
}

/// The files and patterns that may hold records, each with its name.
fn candidates(folder: &Path, output: &str) -> Vec<(String, String)> {
    let files = super::files(folder, |path| path == output || NOT_CONTENT.contains(&path));
    let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for path in &files {
        let Some(format) = Format::of(path.as_ref()) else { continue };
        let is_content = match format {
            Format::Markdown => !home_of(path).is_empty(),
            Format::Csv | Format::JsonLines => true,
            _ => path.split('/').any(|folder| DATA_FOLDERS.contains(&folder)),
        };
        if is_content {
            groups.entry((home_of(path), format)).or_default().push(path);
        }
    }
    let mut candidates = Vec::new();
    for ((home, format), paths) in groups {
        let is_set =
            paths.len() > MOST_SINGLE_FILES && !home.is_empty() && !DATA_FOLDERS.contains(&name_of(home));
        if format == Format::Markdown || is_set {
            let below = if paths.iter().all(|path| folder_of(path) == home) { "" } else { "**/" };
            let kinds = BTreeSet::from_iter(paths.iter().filter_map(|path| path.rsplit('.').next()));
            let kinds = match Vec::from_iter(kinds)[..] {
                [kind] => kind.to_owned(),
                ref kinds => format!("{{{}}}", kinds.join(",")),
            };
            candidates.push((name_of(home).to_owned(), format!("{home}/{below}*.{kinds}")));
        } else {
            let stem = |path: &str| name_of(path).split('.').next().unwrap_or_default().to_owned();
            candidates.extend(paths.into_iter().map(|path| (stem(path), path.to_owned())));
        }
    }
    candidates
}

fn read(folder: &Path, name: String, from: String) -> Result<Option<Source>, Error> {
    let found = sources::find(&from, &Place { path: folder.join(FILE_NAME).into(), line: 1 })?;
    let (csv, mut warnings) = (CsvOptions::default(), Vec::new());
    let records = match (Records::read(&found, None, &csv, &mut warnings), &found) {
        // One file that is not records may still be a document.
        (records, Found::One(_)) => records.unwrap_or_default().live,
        (records, Found::Many(_)) => records?.live,
    };
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    for (name, _) in records.iter().filter_map(|record| record.fields.as_object()).flatten() {
        *counts.entry(name).or_default() += 1;
    }
    counts.sort_by(|_, a, _, b| b.cmp(a));
    let are_alike = counts.iter().any(|(name, count)| *name != "slug" && *count == records.len());
    let mut fields: Vec<_> = counts.into_keys().map(str::to_owned).collect();
    let is_language = |name: &&str| {
        let tags: Vec<_> = records.iter().flat_map(|record| field::values(&record.fields, name)).collect();
        tags.iter().any(|tag| *tag != tags[0])
            && tags.iter().all(|tag| tag.as_str().and_then(config::language).is_some())
    };
    let mut is_document = false;
    if let Found::One(path) = &found {
        let whole = sources::document(path, &csv, &mut warnings)?;
        // With plain values of its own, it is more than a wrapper around its records.
        let has_values = whole.as_object().is_some_and(|top| top.values().any(|value| value.is_string()));
        is_document = has_values || whole.is_object() && !are_alike || records.is_empty();
        if is_document {
            fields = whole.as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect();
        }
    } else if fields.iter().all(|name| name == "body" || name == "slug") {
        // Text without front matter is already in the pages.
        return Ok(None);
    }
    let language_field = LANGUAGE_FIELDS.into_iter().find(is_language);
    Ok(Some(Source { name, from, is_document, records: records.len(), fields, language_field }))
}

pub fn survey(folder: &Path, output: &str) -> Vec<Result<Source, Error>> {
    let sources = candidates(folder, output)
        .into_iter()
        .filter_map(|(name, from)| read(folder, name, from).transpose());
    sources.take(MOST_SOURCES).collect()
}
