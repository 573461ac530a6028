//! All of this crate's tests are in this folder, which `scripts/build-wasm.mjs` leaves out of its hash.

mod hostile;
mod properties;
mod text;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::language::Linked;
use crate::manifest::{Entry, Plan};
use crate::pages::directory::{self, Listed};
use crate::pages::store::{self, Packer};
use crate::search::index::{self, Posting};
use crate::search::{self, Language};
use crate::table::{self, Filter, Match, Row};
use crate::words::{Analyzer, words};
use crate::{File, Files, Request, Stop, marked};

const FOLDER: &str = "f";

/// Runs a tool as a host does, loading only the files that it asks for. One that is absent stays a need.
fn call(plan: &Plan, input: Value, site: &[File]) -> Result<String, Stop> {
    let names = input.as_object().into_iter().flatten().map(|(name, _)| (name.clone(), json!({})));
    let tool = Entry {
        name: "t".to_owned(),
        title: String::new(),
        description: String::new(),
        input_schema: json!({"properties": Value::from_iter(names)}),
        annotations: Value::Null,
        plan: plan.clone(),
    };
    let request =
        Request { tool: &tool, input: &input, page_language: "", origin: "https://a.example", root: "/" };
    let mut files = Files::default();
    loop {
        let names = match crate::run(request, &files, &Linked) {
            Err(Stop::Need(names)) => names,
            ended => return ended,
        };
        for name in &names {
            assert!(files.get(name).is_err(), "{name} is asked for twice");
            let found = site.iter().find(|(own, _)| *name == format!("{FOLDER}/{own}"));
            files.insert(name.clone(), found.ok_or_else(|| Stop::Need(names.clone()))?.1.clone());
        }
    }
}

fn value(plan: &Plan, input: Value, site: &[File]) -> Value {
    serde_json::from_str(&call(plan, input, site).unwrap()).unwrap()
}

fn read_plan() -> Plan {
    Plan::Read(FOLDER.to_owned())
}

fn list_plan() -> Plan {
    Plan::List(FOLDER.to_owned())
}

fn search_plan() -> Plan {
    let languages = vec![Language { tag: "en".to_owned(), stemmer: None }];
    Plan::Search(search::Plan { folder: FOLDER.to_owned(), languages })
}

/// A table whose parameters are `p0`, `p1` and so on.
fn table_plan(filters: &[Match]) -> table::Plan {
    let filter =
        |(place, matching): (usize, &Match)| Filter { name: format!("p{place}"), matching: *matching };
    table::Plan {
        folder: FOLDER.to_owned(),
        filters: filters.iter().enumerate().map(filter).collect(),
        language: None,
        languages: vec![String::new()],
    }
}

/// Rows whose item is their number and so many spaces.
fn table_files(keys: &[Vec<Value>], filters: usize, padding: usize) -> Vec<File> {
    let row = |(number, keys): (usize, &Vec<Value>)| Row {
        item: json!([number, " ".repeat(padding)]),
        keys: keys.clone(),
    };
    table::write(0, &keys.iter().enumerate().map(row).collect::<Vec<_>>(), filters)
}

fn language_of(path: &str) -> &'static str {
    ["en", "es"][path.len() % 2]
}

/// The directory, store and index of marked texts, by their paths. Each is its own title.
fn page_files(pages: &BTreeMap<String, String>) -> Vec<File> {
    let (mut packer, mut listed) = (Packer::default(), Vec::new());
    let mut terms: BTreeMap<String, Vec<Posting>> = BTreeMap::new();
    for (path, text) in pages {
        let id = packer.add(path, path, &store::parts(text));
        listed.push(Listed { path, title: path, language: language_of(path), id });
        for word in words(&marked::plain(text)) {
            for term in (Analyzer { linguist: &Linked, stemmer: None }).stems(word.text) {
                let postings = terms.entry(term).or_default();
                postings.push(Posting { page: id as u32, part: 0, weight: 1 });
                postings.dedup();
            }
        }
    }
    let blocks =
        packer.blocks.into_iter().enumerate().map(|(number, block)| (store::block_name(number), block));
    let index =
        index::write("en", pages.len(), terms.iter().map(|(term, postings)| (&**term, postings.clone())));
    blocks.chain(directory::write(listed)).chain(index).collect()
}
