//! The parameter that follows the page's language. It chooses a set of rows, so a call loads only one language.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolpage_query::language::plain_tag;
use toolpage_query::table::{Match, Row};

use super::{Collection, Fault, MOST_LANGUAGES};
use crate::Error;
use crate::config::shape::Param;
use crate::config::{self, Key};
use crate::error::Quoted;
use crate::sources::field::as_text;

pub struct Languages {
    /// Each language as it was first spelt, by its plain form.
    spellings: BTreeMap<String, String>,
    /// The plain forms for each record.
    of_records: Vec<Vec<String>>,
}

impl Languages {
    pub fn new(
        collection: &Collection,
        path: &str,
        param: &Param,
        key: Key<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let others = [
            ("default", param.default.is_some()),
            ("required", param.required),
            ("match", param.matching != Match::Equals),
        ];
        if let Some((other, _)) = others.into_iter().find(|(_, is_given)| *is_given) {
            return Err(key.error(Fault::Conflict("default_from", other)));
        }
        let column = collection.column(path, key.at("field"))?;
        let mut spellings = BTreeMap::new();
        for (record, values) in collection.records.iter().zip(&column) {
            for tag in values.iter().map(|value| as_text(value)) {
                spellings.entry(plain_tag(&tag)).or_insert_with(|| {
                    warnings.extend(config::language(tag.trim()).is_none().then(|| {
                        let (place, tag) = (&record.place, Quoted::from(&tag));
                        format!("{place}: no page's language will match {tag}. Write a tag such as \"en\" or \"pt-BR\".")
                    }));
                    tag.trim().to_owned()
                });
            }
            if spellings.len() > MOST_LANGUAGES {
                return Err(key.error(Fault::TooManyLanguages(path.into())));
            }
        }
        let of_records =
            column.iter().map(|values| values.iter().map(|value| plain_tag(&as_text(value))).collect());
        Ok(Self { spellings, of_records: of_records.collect() })
    }

    pub fn schema(&self, param: &Param) -> Value {
        let description = param.description.as_deref().unwrap_or("The language. The default is the page's.");
        let mut schema = json!({"type": "string", "description": description.trim()});
        if !self.spellings.is_empty() {
            schema["enum"] = self.spellings.values().cloned().collect();
        }
        schema
    }

    /// The rows of each language. A record that names none is in all of them.
    pub fn divide(&self, rows: Vec<Row>) -> Vec<(String, Vec<Row>)> {
        if self.spellings.is_empty() {
            return vec![(String::new(), rows)];
        }
        let of_language = |(language, spelling): (&String, &String)| {
            let pairs = rows.iter().zip(&self.of_records);
            let own = pairs.filter(|(_, languages)| languages.is_empty() || languages.contains(language));
            (spelling.clone(), own.map(|(row, _)| row.clone()).collect())
        };
        self.spellings.iter().map(of_language).collect()
    }
}
