//! What is asked of one value, and where in the input it goes.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value};

use super::NoSample;
use crate::text::{clip, visible};

/// The keywords that judge a value without looking into it, or at another part of the schema.
const OWN_KEYWORDS: [&str; 11] = [
    "type",
    "const",
    "enum",
    "minimum",
    "exclusiveMinimum",
    "maximum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
];

/// Subschemas that all apply to one value.
#[derive(Clone, Default)]
pub(super) struct Demands<'a>(pub Vec<&'a Value>);

impl<'a> Demands<'a> {
    pub fn all(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.0.iter().filter_map(move |schema| schema.get(keyword))
    }

    /// The tightest of the lower bounds named `least`, and of the upper bounds named `most`.
    pub fn sizes(&self, least: &str, most: &str) -> (usize, usize) {
        let sizes = |keyword| self.all(keyword).filter_map(Value::as_f64).map(|size| size as usize);
        (sizes(least).max().unwrap_or(0), sizes(most).min().unwrap_or(usize::MAX))
    }

    /// The types that all of them allow, with the one that their keywords suggest first.
    pub fn types(&self) -> Vec<&'static str> {
        let hints = [
            ("properties", "object"),
            ("required", "object"),
            ("items", "array"),
            ("minimum", "number"),
            ("maximum", "number"),
        ];
        let hinted = hints.into_iter().find(|(keyword, _)| self.all(keyword).next().is_some());
        let mut types = vec!["string", "number", "boolean", "object", "array", "null"];
        types.sort_by_key(|kind| hinted.is_none_or(|(_, hinted)| hinted != *kind));
        types.retain(|kind| {
            let names = |given: &Value| given == kind || (given == "integer" && *kind == "number");
            self.all("type").all(|given| given.as_array().map_or(names(given), |all| all.iter().any(names)))
        });
        types
    }
}

/// Where a value goes, and which of the possible values it should be. Variant 0 is the most natural.
#[derive(Clone, Copy, Hash)]
pub(super) struct Spot<'s> {
    pub path: &'s str,
    pub name: &'s str,
    pub depth: usize,
    pub variant: usize,
}

impl Spot<'_> {
    /// One of `count` choices. `salt` tells the choices of one spot apart.
    pub fn pick(self, count: usize, salt: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        (self, salt).hash(&mut hasher);
        if self.variant == 0 { 0 } else { (hasher.finish() % count.max(1) as u64) as usize }
    }

    pub fn refuse(self, reason: &str) -> NoSample {
        let place = if self.path.is_empty() { "the input" } else { self.path };
        NoSample(visible(&format!("{}: {reason}", clip(place, 200))).into_owned())
    }
}

pub(super) fn own_keywords(schema: &Value) -> Map<String, Value> {
    OWN_KEYWORDS.iter().filter_map(|key| Some((key.to_string(), schema.get(key)?.clone()))).collect()
}

pub(super) fn unmet(demands: &Demands, spot: Spot) -> NoSample {
    let parts = demands.0.iter().map(|schema| own_keywords(schema)).filter(|own| !own.is_empty()).take(4);
    let parts: Vec<_> = parts.map(|own| clip(&Value::from(own).to_string(), 200).into_owned()).collect();
    spot.refuse(&format!("found no value that fits {}", parts.join(" and ")))
}
