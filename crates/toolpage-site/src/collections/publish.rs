//! What one tool makes public of a collection. No other code copies a record's values to the output.

use indexmap::IndexSet;
use serde_json::{Map, Value};
use toolpage_query::table::{self, MOST_ITEMS, Row};

use super::filter::Filter;
use super::languages::Languages;
use super::{Collection, Fault};
use crate::config::{self, Key, shape};
use crate::error::suggestion;
use crate::sources::{Record, field};
use crate::{Error, definition, schema};

const USUAL_LIMIT: usize = 50;

fn paging(tool: &shape::Tool, key: Key<'_>) -> Result<[(String, Value); 2], Error> {
    let limit = Some(tool.limit.unwrap_or(USUAL_LIMIT)).filter(|limit| (1..=MOST_ITEMS).contains(limit));
    let limit = limit.ok_or_else(|| key.at("limit").error(config::Fault::Limit))?;
    Ok([("limit".to_owned(), schema::limit(limit, MOST_ITEMS)), ("offset".to_owned(), schema::offset())])
}

impl Collection {
    /// The tool's input schema and its rows.
    pub fn publish(
        &self,
        tool: &shape::Tool,
        key: Key<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<(Value, definition::Collection), Error> {
        if tool.fields.is_empty() {
            return Err(key.at("fields").error(config::Fault::NoFields(suggestion("", self.paths()))));
        }
        let mut published = IndexSet::new();
        for (path, key) in key.at("fields").items(&tool.fields) {
            self.check_field(path, key)?;
            published.extend(self.joined_paths(path).unwrap_or_else(|| vec![path.clone()]));
        }
        let paging = paging(tool, key)?;
        let (mut properties, mut required) = (Map::new(), Vec::new());
        let (mut filters, mut columns, mut language) = (Vec::new(), Vec::new(), None);
        for (name, param, key) in key.at("params").entries(&tool.params) {
            if paging.iter().any(|(taken, _)| taken == name) {
                return Err(key.error(Fault::ReservedParam(name.into())));
            }
            let path = param.field.as_deref().unwrap_or(name);
            let schema = if param.default_from.is_none() {
                let Filter { schema, keys } = Filter::new(self, path, param, key, warnings)?;
                filters.push(table::Filter { name: name.to_owned(), matching: param.matching });
                columns.push(keys.into_iter());
                schema
            } else if language.is_none() {
                language.insert((name, Languages::new(self, path, param, key, warnings)?)).1.schema(param)
            } else {
                return Err(key.error(Fault::SecondLanguage));
            };
            properties.insert(name.to_owned(), schema);
            required.extend(param.required.then_some(name));
            published.insert(path.to_owned());
        }
        properties.extend(paging);

        let row = |record: &Record| Row {
            item: field::select(&record.fields, &tool.fields),
            keys: columns.iter_mut().filter_map(Iterator::next).collect(),
        };
        let rows = self.records.iter().map(row).collect();
        let collection = definition::Collection {
            filters,
            language: language.as_ref().map(|(name, _)| (*name).to_owned()),
            rows: match language {
                Some((_, languages)) => languages.divide(rows),
                None => vec![(String::new(), rows)],
            },
            published: published.into_iter().collect(),
            records: self.records.len(),
            drafts: self.drafts.len(),
        };
        Ok((schema::object(properties.into(), &required), collection))
    }
}
