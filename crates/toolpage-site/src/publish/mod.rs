//! From a definition to the manifest's tools, and the files that they run on.

mod code;
mod pages;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use toolpage_query::language::best_match;
use toolpage_query::manifest::{Entry, LINKED, Manifest, Plan, WELL_KNOWN};
use toolpage_query::pages::{served_path, url_of};
use toolpage_query::table;

pub use code::{ENGINE, NOTICES, RUNTIME, loader};
pub use pages::page_tools;

use crate::BuildError;
use crate::definition::{Collection, Form, Source, Tool};
use crate::output::{Assets, Folder};
use crate::scan::Scanned;

/// Moves the best match for the site's language to the front, where the engine looks for its fallback.
pub fn put_first<T>(items: &mut [T], language: &str, tag: impl Fn(&T) -> &str) {
    if let Some(place) = best_match(language, items.iter().map(tag)) {
        items[..=place].rotate_right(1);
    }
}

fn table_plan(name: &str, collection: &Collection, language: &str, assets: &mut Assets) -> table::Plan {
    let mut rows: Vec<_> = collection.rows.iter().map(|(tag, rows)| (&**tag, &**rows)).collect();
    put_first(&mut rows, language, |(tag, _)| tag);
    if rows.is_empty() {
        rows.push(("", &[]));
    }
    let files = rows
        .iter()
        .enumerate()
        .flat_map(|(place, (_, rows))| table::write(place, rows, collection.filters.len()));
    table::Plan {
        folder: assets.add_folder(name, Folder::pack(&files.collect::<Vec<_>>())),
        filters: collection.filters.clone(),
        language: collection.language.clone(),
        languages: rows.iter().map(|(tag, _)| (*tag).to_owned()).collect(),
    }
}

/// A tool that the config defines, on a site whose language is `language`.
pub fn defined_tool(tool: &Tool, language: &str, assets: &mut Assets) -> Entry {
    // Some hosts drop names that start with a dot or an underscore.
    let name = format!("tool-{}", tool.name);
    let plan = match &tool.source {
        Source::Collection(collection) => Plan::Table(table_plan(&name, collection, language, assets)),
        Source::Document(value) => {
            let folder = Folder::pack(&[("value.bin".to_owned(), value.to_string().into())]);
            Plan::Document(format!("{}/value.bin", assets.add_folder(&name, folder)))
        }
        Source::Script(source) => Plan::Script(assets.add(&name, "js", &**source)),
    };
    Entry {
        name: tool.name.clone(),
        title: tool.title.clone(),
        description: tool.description.clone(),
        input_schema: tool.input_schema.clone(),
        annotations: json!(tool.annotations),
        plan,
    }
}

/// A form that some of the pages have.
pub fn form_tool(form: &Form, pages: &[(&String, Scanned)]) -> Result<Entry, BuildError> {
    let annotated = pages.iter().flat_map(|(file, page)| page.forms.iter().map(move |found| (file, found)));
    let own: Vec<_> = annotated.filter(|(_, found)| found.name == form.name).collect();
    let (file, _) =
        own.iter().min_by_key(|(file, _)| file.len()).ok_or_else(|| BuildError::NoForm(form.name.clone()))?;
    let controls: BTreeSet<_> =
        own.iter().flat_map(|(_, found)| &found.controls).map(String::as_str).collect();
    if let Some((param, _)) = form.params.iter().find(|(param, _)| !controls.contains(&**param)) {
        let controls = Vec::from_iter(controls).join(", ");
        return Err(BuildError::NoControl { name: form.name.clone(), param: param.clone(), controls });
    }
    Ok(Entry {
        name: form.name.clone(),
        title: String::new(),
        description: form.description.clone(),
        input_schema: Value::Null,
        annotations: Value::Null,
        plan: Plan::Form(url_of("", served_path(file))),
    })
}

/// The manifest at each of its places.
pub fn manifest_copies(manifest: &mut Manifest, aliases: &[String]) -> BTreeMap<String, Vec<u8>> {
    let copy = |name: &str| {
        manifest.toolpage.root =
            Some("../".repeat(name.matches('/').count())).filter(|up| !up.is_empty()).unwrap_or("./".into());
        (name.to_owned(), serde_json::to_vec(&*manifest).unwrap_or_default())
    };
    [WELL_KNOWN, LINKED].into_iter().chain(aliases.iter().map(String::as_str)).map(copy).collect()
}
