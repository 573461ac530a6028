//! Which rows a parameter lets through.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::column::Column;
use crate::Stop;
use crate::input::is_same;
use crate::language::Linguist;
use crate::order::{against_bound, are_written_alike};
use crate::words::fold;

/// The characters of a bound, or of words to look for. Every row costs that much.
const LONGEST_SOUGHT: usize = 256;

/// A parameter that filters on a field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// The parameter's name.
    pub name: String,
    /// How it compares.
    #[serde(rename = "match")]
    pub matching: Match,
}

/// How a parameter compares with a field. With a list, any member may match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// The same. If no record has exactly that text, then the same but for case and accents.
    #[default]
    Equals,
    /// The field holds every word of it, whatever the case and accents.
    Contains,
    /// The field is at least it.
    Min,
    /// The field is at most it.
    Max,
}

/// A key or a parameter as text, without case or accents.
fn folded(value: &Value, linguist: &dyn Linguist) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| fold(text.trim(), linguist))
}

impl Filter {
    /// For each row, whether it passes.
    pub(super) fn apply(
        &self,
        wanted: &Value,
        column: Column<'_>,
        linguist: &dyn Linguist,
    ) -> Result<Vec<bool>, Stop> {
        let sought = folded(wanted, linguist);
        if self.matching != Match::Equals && sought.chars().count() > LONGEST_SOUGHT {
            return Err(Stop::Input(format!(
                "{} is over {LONGEST_SOUGHT} characters. Shorten it.",
                self.name
            )));
        }
        let within = |is_within: fn(Ordering) -> bool| {
            if wanted.is_string() {
                self.check_notation(wanted, &sought, column, linguist)?;
            }
            let order = |key: &Value| match (key, wanted) {
                (Value::String(_), Value::String(_)) => Some(against_bound(&folded(key, linguist), &sought)),
                _ => key.as_f64()?.partial_cmp(&wanted.as_f64()?),
            };
            column.test(&mut |key| order(key).is_some_and(is_within))
        };
        match self.matching {
            Match::Equals => match column.test(&mut |key| is_same(key, wanted))? {
                exact if exact.contains(&true) => Ok(exact),
                _ => column.test(&mut |key| folded(key, linguist) == sought),
            },
            Match::Contains => column.test(&mut |key| {
                let text = folded(key, linguist);
                sought.split_whitespace().all(|word| text.contains(word))
            }),
            Match::Min => within(Ordering::is_ge),
            Match::Max => within(Ordering::is_le),
        }
    }

    /// Refuses a bound such as `2pm` on keys such as `14:00`, which would compare without any meaning.
    fn check_notation(
        &self,
        wanted: &Value,
        bound: &str,
        column: Column<'_>,
        linguist: &dyn Linguist,
    ) -> Result<(), Stop> {
        let (mut example, mut is_comparable) = (None, false);
        column.test(&mut |key| {
            if let Some(text) = key.as_str().filter(|_| !is_comparable) {
                example.get_or_insert_with(|| key.clone());
                is_comparable = !text.starts_with(|c: char| c.is_ascii_digit())
                    || are_written_alike(&folded(key, linguist), bound);
            }
            false
        })?;
        match example.filter(|_| !is_comparable) {
            Some(example) => {
                Err(Stop::Input(format!("{} is {wanted}, and has to be written like {example}.", self.name)))
            }
            None => Ok(()),
        }
    }
}
