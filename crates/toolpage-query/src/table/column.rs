//! A filter's keys. They are read one at a time, since a whole column as values would take dozens of times its size.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, SeqAccess, Visitor};
use serde_json::Value;

use crate::Stop;

/// A JSON array that has, for each row, null, a key or a list of keys. A key is text, a number or a boolean.
#[derive(Clone, Copy)]
pub struct Column<'a>(pub &'a [u8]);

type Test<'a> = dyn FnMut(&Value) -> bool + 'a;

impl Column<'_> {
    /// For each row, whether any of its keys passes.
    pub fn test(self, passes: &mut Test<'_>) -> Result<Vec<bool>, Stop> {
        let mut json = serde_json::Deserializer::from_slice(self.0);
        let rows = json.deserialize_seq(Rows(passes)).and_then(|rows| json.end().map(|()| rows));
        rows.map_err(|_| Stop::Damaged)
    }
}

struct Rows<'a, 't>(&'a mut Test<'t>);

impl<'de> Visitor<'de> for Rows<'_, '_> {
    type Value = Vec<bool>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<Vec<bool>, A::Error> {
        let mut verdicts = Vec::new();
        while let Some(passes) = rows.next_element_seed(Keys(self.0))? {
            verdicts.push(passes);
        }
        Ok(verdicts)
    }
}

struct Keys<'a, 't>(&'a mut Test<'t>);

impl<'de> DeserializeSeed<'de> for Keys<'_, '_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<bool, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Keys<'_, '_> {
    type Value = bool;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("keys")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut keys: A) -> Result<bool, A::Error> {
        let mut any = false;
        while let Some(passes) = keys.next_element_seed(Keys(self.0))? {
            any |= passes;
        }
        Ok(any)
    }

    fn visit_unit<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_str<E>(self, key: &str) -> Result<bool, E> {
        Ok(self.0(&key.into()))
    }

    fn visit_bool<E>(self, key: bool) -> Result<bool, E> {
        Ok(self.0(&key.into()))
    }

    fn visit_i64<E>(self, key: i64) -> Result<bool, E> {
        Ok(self.0(&key.into()))
    }

    fn visit_u64<E>(self, key: u64) -> Result<bool, E> {
        Ok(self.0(&key.into()))
    }

    fn visit_f64<E>(self, key: f64) -> Result<bool, E> {
        Ok(self.0(&key.into()))
    }
}
