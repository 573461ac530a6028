//! These files exist; the definition then holds this, or the author reads that.

mod collections;
mod formats;
mod leaks;
mod schemas;
mod settings;
mod spelling;
mod tables;

use serde_json::{Map, Value, json};

use super::{FILE_NAME, load, schema};
use crate::definition::{Definition, Source, Tool};
use Expected::{Fails, Has};

#[derive(Clone)]
enum Expected {
    /// The value at this JSON pointer in [`summary`].
    Has(&'static str, Value),
    /// How the error starts.
    Fails(&'static str),
}

fn tool_summary(tool: &Tool) -> (String, Value) {
    let mut summary = json!({"schema": tool.input_schema, "hints": tool.annotations});
    match &tool.source {
        Source::Document(value) => summary["value"] = value.clone(),
        Source::Script(text) => summary["script"] = json!(text),
        Source::Collection(collection) => {
            for (language, rows) in &collection.rows {
                summary[format!("items{language}")] = rows.iter().map(|row| row.item.clone()).collect();
                summary[format!("keys{language}")] = rows.iter().map(|row| row.keys.clone()).collect();
            }
            summary["published"] = json!(collection.published);
            summary["counts"] = json!([collection.records, collection.drafts]);
        }
    }
    (tool.name.clone(), summary)
}

fn summary(Definition { site, pages, tools, forms, warnings }: &Definition) -> Value {
    let mut summary: Map<_, _> = tools.iter().map(tool_summary).collect();
    let forms = forms.iter().map(|form| json!([form.name, form.selector, form.submits_itself, form.params]));
    let probes = ["404.html", "blog/a.html", "blog/2027/b.html", "blogs.html"].into_iter();
    summary.extend([
        ("order".to_owned(), tools.iter().map(|tool| &*tool.name).collect()),
        ("site".to_owned(), json!({"base": site.base, "aliases": site.aliases, "language": site.language})),
        ("excluded".to_owned(), probes.filter(|path| pages.exclude.is_match(path)).collect()),
        ("forms".to_owned(), forms.collect()),
        ("warnings".to_owned(), json!(warnings)),
    ]);
    summary.into()
}

/// No definition and no error may hold the word `SECRET`.
#[track_caller]
fn check<B: AsRef<[u8]>>(config: &str, files: &[(&str, B)], expected: Expected) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    std::fs::write(folder.path().join(FILE_NAME), config).unwrap();
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    let outcome =
        load(&folder.path().join(FILE_NAME)).map_err(|error| error.to_string().replace(&prefix, ""));
    let outcome = outcome.map(|mut definition| {
        definition.warnings.iter_mut().for_each(|warning| *warning = warning.replace(&prefix, ""));
        summary(&definition)
    });
    assert!(!format!("{outcome:?}").contains("SECRET"), "{outcome:?}");
    match (outcome, expected) {
        // As text, so that the order of keys counts.
        (Ok(summary), Has(pointer, value)) => {
            assert_eq!(summary.pointer(pointer).map(Value::to_string), Some(value.to_string()), "{summary}");
        }
        (Err(message), Fails(start)) => assert!(message.starts_with(start), "{message}"),
        (Ok(summary), Fails(start)) => panic!("expected {start}, and got {summary}"),
        (Err(message), Has(..)) => panic!("{message}"),
    }
}

const NO_FILES: &[(&str, &str)] = &[];

/// A tool `t` over a collection `c`. `collection` is on line 3, `fields` on line 7, and `tool` on line 8.
fn over(from: &str, collection: &str, fields: &str, tool: &str) -> String {
    let fields: Vec<_> = fields.split(' ').collect();
    format!(
        "[collections.c]\nfrom = {from:?}\n{collection}\n\
         [tools.t]\ndescription = 'd'\ncollection = 'c'\nfields = {fields:?}\n{tool}"
    )
}

fn items(items: Value) -> Expected {
    Has("/t/items", items)
}

/// A tool `t` that returns one file whole.
#[track_caller]
fn check_document(name: &str, bytes: impl AsRef<[u8]>, expected: Result<Value, &'static str>) {
    let config = format!("[tools.t]\ndescription = 'd'\ndata = {name:?}");
    check(&config, &[(name, bytes)], expected.map_or_else(Fails, |value| Has("/t/value", value)));
}

#[test]
fn the_committed_schema_is_fresh() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/toolpage.schema.json");
    let committed: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(committed == schema(), "run `toolpage init --schema > docs/toolpage.schema.json`");
}
