//! Collections: records that are read, joined and sorted, and then cut down to what each tool publishes.

mod fault;
mod filter;
mod join;
mod languages;
mod misorder;
mod order;
mod publish;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::Error;
use crate::config::{Key, shape};
use crate::error::{Quoted, suggestion};
use crate::sources::{self, Record, Records, field};
use fault::Fault;

/// What one join may add to a collection.
const JOINED_BYTES: usize = 512 << 20;
/// The combinations that one record's lists may make in a join.
const MOST_JOIN_KEYS: usize = 100_000;
const MOST_LANGUAGES: usize = 200;

pub struct Collections(IndexMap<String, Collection>);

pub struct Collection {
    name: String,
    records: Vec<Record>,
    drafts: Vec<Value>,
    /// The fields that each join gives, by the join's name.
    joins: Vec<(String, Vec<String>)>,
}

impl Collections {
    pub fn load(
        configs: &BTreeMap<String, shape::Collection>,
        key: Key<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let mut all = Self(IndexMap::new());
        for (name, config, key) in key.entries(configs) {
            let found = sources::find(&config.from, &key.at("from").place())?;
            let Records { live, drafts } =
                Records::read(&found, config.records.as_deref(), &config.csv, warnings)?;
            if live.is_empty() && drafts.is_empty() {
                let (place, from) = (key.at("from").place(), Quoted::from(&config.from));
                warnings.push(format!(
                    "{place}: {from} has no records. If it should have some, export it again."
                ));
            }
            let mut collection =
                Collection { name: name.to_owned(), records: live, drafts, joins: Vec::new() };
            // Sorted already, so that a join which gives a list gives it in this order.
            order::sort(&mut collection.records, config.sort.as_ref());
            all.0.insert(name.to_owned(), collection);
        }
        // Every join sees the records as their files have them, so two collections can join each other.
        let mut joined = Vec::new();
        for (name, config, key) in key.entries(configs) {
            for entry @ (_, join, key) in key.at("join").entries(&config.join) {
                let partners = all.get(&join.from, key.at("from"))?;
                joined.push((name, entry, join::values(&all.0[name], partners, entry, warnings)?));
            }
        }
        for (collection, (name, join, _), values) in joined {
            let collection = &mut all.0[collection];
            collection.joins.push((name.to_owned(), join.fields.clone()));
            for (record, value) in collection.records.iter_mut().zip(values) {
                field::replace(&mut record.fields, name, value);
            }
        }
        for (name, config, key) in key.entries(configs) {
            order::check_sort(&all.0[name], config.sort.as_ref(), key.at("sort"), warnings)?;
            if !config.join.is_empty() {
                order::sort(&mut all.0[name].records, config.sort.as_ref());
            }
        }
        Ok(all)
    }

    pub fn get(&self, name: &str, key: Key<'_>) -> Result<&Collection, Error> {
        let missing = || key.error(Fault::NoSuchCollection(name.into(), suggestion(name, self.0.keys())));
        self.0.get(name).ok_or_else(missing)
    }
}

impl Collection {
    fn everything(&self) -> impl Iterator<Item = &Value> {
        self.records.iter().map(|record| &record.fields).chain(&self.drafts)
    }

    /// The fields of the join that `name` names, each led by that name.
    fn joined_paths(&self, name: &str) -> Option<Vec<String>> {
        let (_, fields) = self.joins.iter().find(|(join, _)| field::is_same_name(join, name))?;
        Some(fields.iter().map(|field| format!("{name}.{field}")).collect())
    }

    fn paths(&self) -> IndexSet<String> {
        let mut paths = IndexSet::new();
        self.everything().for_each(|fields| field::collect_paths(fields, "", &mut paths));
        for (name, _) in &self.joins {
            paths.insert(name.clone());
            paths.extend(self.joined_paths(name).unwrap_or_default());
        }
        paths
    }

    /// Refuses a field that no record has. An empty collection gives nothing to judge by.
    fn check_field(&self, path: &str, key: Key<'_>) -> Result<(), Error> {
        if self.everything().next().is_none() || self.everything().any(|fields| field::exists(fields, path)) {
            return Ok(());
        }
        let paths = self.paths();
        if paths.contains(path) {
            return Ok(());
        }
        let advice = suggestion(path, paths);
        Err(key.error(Fault::NoSuchField { collection: (&self.name).into(), field: path.into(), advice }))
    }

    /// For each record, its values at `path`, none of which is itself a record.
    fn column(&self, path: &str, key: Key<'_>) -> Result<Vec<Vec<&Value>>, Error> {
        self.check_field(path, key)?;
        let column: Vec<_> = self.records.iter().map(|record| field::values(&record.fields, path)).collect();
        match column.iter().position(|values| values.iter().any(|value| value.is_object())) {
            Some(row) => Err(key.error(Fault::NotComparable(path.into(), self.records[row].place.clone()))),
            None => Ok(column),
        }
    }
}
