//! Finds the records in a file: a list of them, a map of them by name, or the file itself.

use std::path::Path;

use serde_json::Value;

use super::{Content, CsvOptions, Fault, Format, Found, Node, Text, drafts, field};
use crate::Error;
use crate::error::{Place, choices, suggestion};

pub struct Record {
    pub place: Place,
    /// An object.
    pub fields: Value,
}

#[derive(Default)]
pub struct Records {
    pub live: Vec<Record>,
    /// Kept only to count them, and to know that a field which they alone have is no misspelling.
    pub drafts: Vec<Value>,
}

/// Where a file's records are.
enum Layout<'a> {
    Whole,
    /// The items or the entries at this path of keys.
    Within(Vec<&'a str>),
}

/// The paths of the lists of records in `node`, outside other lists.
fn lists_within(node: &Node) -> Vec<Vec<&str>> {
    if node.items().iter().any(|item| item.entries().is_some()) {
        return vec![Vec::new()];
    }
    let entries = node.entries().into_iter().flatten();
    entries
        .flat_map(|(key, inner)| lists_within(inner).into_iter().map(|path| [vec![&**key], path].concat()))
        .collect()
}

fn guess_layout<'a>(text: &Text, root: &'a Node, is_alone: bool) -> Result<Layout<'a>, Error> {
    let Some(entries) = root.entries() else { return Ok(Layout::Within(Vec::new())) };
    if Format::of(text.path()) == Some(Format::Markdown) || (!is_alone && entries.len() > 1) {
        return Ok(Layout::Whole);
    }
    let mut lists = lists_within(root);
    let is_by_name = is_alone && entries.values().all(|inner| inner.entries().is_some());
    Ok(match lists.len() {
        _ if is_by_name && (lists.is_empty() || entries.len() > 1) => Layout::Within(Vec::new()),
        0 if entries.len() == 1
            && matches!(&entries[0].content, Content::List(items) if items.is_empty()) =>
        {
            Layout::Within(entries.keys().map(String::as_str).collect())
        }
        0 => Layout::Whole,
        1 => Layout::Within(lists.remove(0)),
        _ => {
            let names: Vec<_> = lists.iter().map(|path| path.join(".")).collect();
            return Err(text.error(root.line, Fault::SeveralLists(choices(&names))));
        }
    })
}

/// A file's name without its extension. An index file goes by its folder's.
fn slug(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    let folder = path.parent().and_then(Path::file_name).filter(|_| stem == "index" || stem == "_index");
    folder.unwrap_or(stem).to_string_lossy().into_owned()
}

impl Records {
    /// `key` is where each file has its records, with `.` for the file as one record.
    pub fn read(
        found: &Found,
        key: Option<&str>,
        csv: &CsvOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let (paths, is_alone) = match found {
            Found::One(path) => (std::slice::from_ref(path), true),
            Found::Many(paths) => (&paths[..], false),
        };
        let mut records = Self::default();
        for path in paths {
            let (text, root) = super::read(path, csv, warnings)?;
            if text.all().trim().is_empty() {
                // A file alone is reported as a collection with no records, and Hugo marks sections with these.
                if !is_alone && path.file_stem().is_some_and(|stem| stem != "_index") {
                    warnings.push(format!(
                        "{}: the file is empty, so it gives no record. Fill it in, or remove it.",
                        text.place(1)
                    ));
                }
                continue;
            }
            let layout = match key {
                Some(".") => Layout::Whole,
                Some(key) if root.named(key).next().is_some() => Layout::Within(vec![key]),
                Some(key) => Layout::Within(key.split('.').collect()),
                None => guess_layout(&text, &root, is_alone)?,
            };
            match layout {
                Layout::Whole => records.add(&text, root, Some(slug(path)), false)?,
                Layout::Within(keys) => {
                    let keys: Vec<_> = keys.into_iter().map(str::to_owned).collect();
                    records.add_within(&text, root, &keys)?;
                }
            }
        }
        Ok(records)
    }

    fn add_within(&mut self, text: &Text, mut node: Node, keys: &[String]) -> Result<(), Error> {
        // A draft's records are drafts too.
        let mut is_held = drafts::is_draft(text, &node)?;
        for key in keys {
            let mut entries =
                if let Content::Map(entries) = node.content { entries } else { Default::default() };
            let place = entries
                .get_index_of(key)
                .or_else(|| entries.keys().position(|k| field::is_same_name(k, key)));
            let Some((_, inner)) = place.and_then(|place| entries.swap_remove_index(place)) else {
                return Err(
                    text.error(node.line, Fault::NoSuchList(key.into(), suggestion(key, entries.keys())))
                );
            };
            is_held |= drafts::is_draft(text, &inner)?;
            node = inner;
        }
        match node.content {
            Content::List(items) => {
                items.into_iter().try_for_each(|item| self.add(text, item, None, is_held))
            }
            Content::Map(entries) => {
                entries.into_iter().try_for_each(|(key, item)| self.add(text, item, Some(key), is_held))
            }
            Content::Scalar(_) => self.add(text, node, None, is_held),
        }
    }

    fn add(&mut self, text: &Text, mut node: Node, slug: Option<String>, is_held: bool) -> Result<(), Error> {
        let place = text.place(node.line);
        if node.entries().is_none() {
            return if node.is_null() { Ok(()) } else { Err(place.error(Fault::NotARecord)) };
        }
        let is_draft = is_held || drafts::is_draft(text, &node)?;
        if !is_draft {
            drafts::remove_within(text, &mut node)?;
        }
        let mut fields = node.into_value();
        if let Some(slug) = slug.filter(|_| field::values(&fields, "slug").is_empty()) {
            fields["slug"] = slug.into();
        }
        if is_draft {
            self.drafts.push(fields);
        } else {
            self.live.push(Record { place, fields });
        }
        Ok(())
    }
}
