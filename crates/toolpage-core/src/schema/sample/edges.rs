//! Inputs at the edge of what a schema allows, and just beyond it. Each varies one top-level property.

use serde_json::{Map, Value, json};

use super::numbers::number;
use super::strings::LONGEST;
use super::{Sample, Sampler};
use crate::schema::place::Place;
use crate::text::{clip, quote};

const MOST_PROPERTIES: usize = 24;
const LONGEST_LIST: usize = 1000;

impl Sampler<'_> {
    /// Valid inputs with a property at one of its bounds. There are none for a schema that is unusable.
    pub fn boundaries(&self) -> Vec<Sample> {
        let mut samples: Vec<Sample> = Vec::new();
        for (key, place) in self.properties() {
            for (about, edge) in edges(&place) {
                let wish = json!({"properties": {key: edge}, "required": [key]});
                let found = self.satisfying(&wish, |_| None).ok();
                if let Some(input) = found.filter(|input| samples.iter().all(|known| known.input != *input)) {
                    samples.push(Sample { about: format!("{} {about}", named(key)), input });
                }
            }
        }
        samples
    }

    /// Inputs that the schema refuses, each for one reason.
    pub fn invalid(&self) -> Vec<Sample> {
        let Ok(Value::Object(valid)) = self.minimal() else { return Vec::new() };
        let changed = |key: &str, about: &str, value: Option<Value>| {
            let mut input = valid.clone();
            match value {
                Some(value) => input.insert(key.to_owned(), value),
                None => input.shift_remove(key),
            };
            Sample { about: format!("{} {about}", named(key)), input: input.into() }
        };
        let mut samples = Vec::new();
        for (key, place) in self.properties() {
            samples.push(changed(key, "left out", None));
            samples
                .extend(breaches(&place).into_iter().map(|(about, value)| changed(key, about, Some(value))));
        }
        samples.push(changed("undeclared", "added", Some(true.into())));
        samples.retain(|sample| self.schema.objections(&sample.input).is_some());
        samples
    }

    fn properties(&self) -> Vec<(&str, Place<'_>)> {
        let root = self.schema.value();
        let top = Place::new(root, self.schema.problem().is_none().then_some(root));
        let keys = top.keyword("properties").filter_map(Value::as_object).flat_map(Map::keys);
        keys.take(MOST_PROPERTIES).map(|key| (key.as_str(), top.member(key))).collect()
    }
}

fn named(key: &str) -> String {
    quote(&clip(key, 80))
}

fn bound(place: &Place, keyword: &str) -> Option<f64> {
    place.keyword(keyword).find_map(Value::as_f64)
}

/// Each edge as a schema that only values on it fit.
fn edges(place: &Place) -> Vec<(&'static str, Value)> {
    let bound = |keyword| bound(place, keyword);
    let exactly = |value: f64| json!({"const": number(value)});
    let length = |size: f64| json!({"type": "string", "minLength": size as u64, "maxLength": size as u64});
    let items = |size: f64| json!({"type": "array", "minItems": size as u64, "maxItems": size as u64});
    let zero_for = |kind| place.allows(kind).then_some(0.0);
    let last_choice = place.keyword("enum").find_map(|listed| listed.as_array()?.last());
    let all = [
        (
            "at its minimum",
            bound("minimum").or(bound("exclusiveMinimum").map(|low| low.floor() + 1.0)).map(exactly),
        ),
        (
            "at its maximum",
            bound("maximum").or(bound("exclusiveMaximum").map(|high| high.ceil() - 1.0)).map(exactly),
        ),
        ("at zero", zero_for("number").or(zero_for("integer")).map(exactly)),
        ("at its shortest", bound("minLength").or(zero_for("string")).map(length)),
        ("at its longest", bound("maxLength").map(length)),
        ("with its fewest items", bound("minItems").or(zero_for("array")).map(items)),
        ("with its most items", bound("maxItems").filter(|size| *size <= LONGEST_LIST as f64).map(items)),
        ("at its last choice", last_choice.map(|last| json!({"const": last}))),
        ("as null", place.allows("null").then(|| json!({"const": null}))),
    ];
    all.into_iter().filter_map(|(about, edge)| Some((about, edge?))).collect()
}

fn breaches(place: &Place) -> Vec<(&'static str, Value)> {
    let bound = |keyword| bound(place, keyword);
    let has = |keyword| place.keyword(keyword).next().is_some();
    let text = |size: f64| (0.0..=LONGEST as f64).contains(&size).then(|| "a".repeat(size as usize).into());
    let all = [
        ("of another type", Some(if place.allows("string") { json!(7) } else { json!("seven") })),
        (
            "below its minimum",
            bound("minimum").map(|low| low - 1.0).or(bound("exclusiveMinimum")).map(number),
        ),
        (
            "above its maximum",
            bound("maximum").map(|high| high + 1.0).or(bound("exclusiveMaximum")).map(number),
        ),
        ("with a fraction", place.allows("integer").then(|| number(bound("minimum").unwrap_or(1.0) + 0.5))),
        ("too short", bound("minLength").and_then(|size| text(size - 1.0))),
        ("too long", bound("maxLength").and_then(|size| text(size + 1.0))),
        ("with too few items", bound("minItems").map(|_| json!([]))),
        ("not among its choices", (has("enum") || has("const")).then(|| json!("not listed"))),
        ("against its pattern", has("pattern").then(|| json!("? ?"))),
    ];
    all.into_iter().filter_map(|(about, value)| Some((about, value?))).collect()
}
