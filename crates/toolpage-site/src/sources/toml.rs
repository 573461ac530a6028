//! TOML, with keys in the file's order and dates as they were written.

use toml::de::{DeTable, DeValue};

use super::node::{Entries, check_depth};
use super::{Content, Node, Text, number};
use crate::Error;

pub fn parse(text: &Text, part: &str) -> Result<Node, Error> {
    let table = DeTable::parse(part).map_err(|error| {
        let line = text.line_of(part, error.span().map_or(0, |span| span.start));
        text.syntax_error(line, "TOML", error.message().to_owned())
    })?;
    let content = Reader { text, part }.table(table.get_ref(), 0)?;
    Ok(Node { line: text.line_of(part, 0), content })
}

struct Reader<'a> {
    text: &'a Text,
    part: &'a str,
}

impl Reader<'_> {
    fn table(&self, table: &DeTable<'_>, depth: usize) -> Result<Content, Error> {
        let mut members: Vec<_> = table.iter().collect();
        members.sort_by_key(|(key, _)| key.span().start);
        let mut entries = Entries::default();
        for (key, value) in members {
            entries.insert(key.get_ref().to_string(), self.node(value, key.span().start, depth + 1)?);
        }
        Ok(Content::Map(entries))
    }

    fn node(&self, value: &toml::Spanned<DeValue<'_>>, start: usize, depth: usize) -> Result<Node, Error> {
        let line = self.text.line_of(self.part, start);
        check_depth(self.text, line, depth)?;
        let written = || self.part[value.span()].into();
        let content = match value.get_ref() {
            DeValue::Table(table) => self.table(table, depth)?,
            DeValue::Array(items) => {
                let items = items.iter().map(|item| self.node(item, item.span().start, depth + 1));
                Content::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::String(text) => Content::Scalar(text.as_ref().into()),
            DeValue::Boolean(flag) => Content::Scalar((*flag).into()),
            DeValue::Datetime(_) => Content::Scalar(written()),
            DeValue::Float(float) => Content::Scalar(number::exact_or_text(float.as_str())),
            DeValue::Integer(integer) => Content::Scalar(
                i128::from_str_radix(integer.as_str(), integer.radix())
                    .map_or_else(|_| written(), |integer| number::exact_or_text(&integer.to_string())),
            ),
        };
        Ok(Node { line, content })
    }
}
