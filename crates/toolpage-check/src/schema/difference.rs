//! How two descriptions of one tool's input disagree.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;
use toolpage_core::text::{clip, visible};

use super::{Field, fields};
use crate::text::quoted;
use crate::text::words::{self, are_far_apart, is_foreign};

const CONSTRAINTS: [&str; 10] = [
    "type",
    "enum",
    "const",
    "pattern",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];
const LONGEST_VALUE: usize = 60;

/// What a difference is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    /// Which parameters there are, which are required, and their types.
    Shape,
    /// The values allowed.
    Values,
    /// A default.
    Default,
    /// A description.
    Wording,
}

/// One disagreement, as a sentence.
pub struct Difference {
    /// What it is in.
    pub aspect: Aspect,
    /// It names both sides.
    pub sentence: String,
}

/// A value in which neither the order of a list nor the spelling of a number counts.
fn canonical(value: &Value) -> BTreeSet<String> {
    let one = |value: &Value| value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string());
    value.as_array().map_or_else(|| [one(value)].into(), |items| items.iter().map(one).collect())
}

fn shown(value: Option<&Value>) -> String {
    value.map_or("none".to_owned(), |value| visible(&clip(&value.to_string(), LONGEST_VALUE)).into_owned())
}

/// Whether two descriptions disagree. Case, spacing, punctuation, being absent and being translated do not count.
pub fn is_reworded(one: &str, other: &str) -> bool {
    if one == other {
        return false;
    }
    let (ones, others) = (words::of_text(one), words::of_text(other));
    let is_translated = || (is_foreign(one) || is_foreign(other)) && are_far_apart(one, other);
    !ones.is_empty() && !others.is_empty() && ones != others && !is_translated()
}

/// Two texts in quotes, from a little before where they part.
pub fn contrasted(one: &str, other: &str) -> [String; 2] {
    let shared = one.char_indices().zip(other.chars()).take_while(|((_, a), b)| a == b);
    let spaces: Vec<_> = shared.filter(|((_, c), _)| *c == ' ').map(|((at, _), _)| at + 1).collect();
    let from = if spaces.len() > 8 { spaces[spaces.len() - 3] } else { 0 };
    [one, other].map(|text| quoted(&format!("{}{}", if from > 0 { "…" } else { "" }, &text[from..])))
}

fn compare(
    one: &Field<'_>,
    other: &Field<'_>,
    [here, there]: [&str; 2],
    add: &mut impl FnMut(Aspect, String),
) {
    let label = one.label();
    if one.is_required != other.is_required {
        let (strict, lax) = if one.is_required { (here, there) } else { (there, here) };
        add(Aspect::Shape, format!("{label} is required {strict} and optional {lax}."));
    }
    for keyword in CONSTRAINTS.into_iter().chain(["default"]) {
        let (Some(said), found) = (one.get(keyword), other.get(keyword)) else { continue };
        let aspect = match keyword {
            "type" => Aspect::Shape,
            "default" => Aspect::Default,
            _ => Aspect::Values,
        };
        let allowed =
            |field: &Field<'_>| field.place.keyword(keyword).flat_map(canonical).collect::<BTreeSet<_>>();
        if Some(said) != found
            && (found.is_some() || aspect == Aspect::Default)
            && allowed(one) != allowed(other)
        {
            let (said, found) = (shown(Some(said)), shown(found));
            add(aspect, format!("The {keyword} of {label} is {said} {here} and {found} {there}."));
        }
    }
    if is_reworded(one.description(), other.description()) {
        let [said, found] = contrasted(one.description(), other.description());
        add(Aspect::Wording, format!("{label} is described as {said} {here} and as {found} {there}."));
    }
}

/// Where `one` says something that `other` does not bear out. What `one` leaves unsaid is no difference, unless
/// it lists an object's properties and leaves one out. `sides` say where each is, such as "in the manifest".
pub fn differences(one: &Value, other: &Value, sides: [&str; 2]) -> Vec<Difference> {
    let [here, there] = sides;
    let (ones, others) = (fields(one), fields(other));
    let by_path: HashMap<_, _> = others.iter().map(|field| (&field.path, field)).collect();
    let mut all = Vec::new();
    let mut add = |aspect, sentence| all.push(Difference { aspect, sentence });
    for (field, partner) in ones.iter().filter_map(|field| Some((field, *by_path.get(&field.path)?))) {
        compare(field, partner, sides, &mut add);
        if field.get("properties").is_none() {
            continue;
        }
        let [keys, partners] = [field, partner].map(|field| BTreeSet::from_iter(field.keys()));
        for key in keys.symmetric_difference(&partners) {
            let (has, lacks) = if keys.contains(key) { (here, there) } else { (there, here) };
            let path =
                if field.path.is_empty() { (*key).to_owned() } else { format!("{}.{key}", field.path) };
            add(Aspect::Shape, format!("{} is a parameter {has} and not {lacks}.", quoted(&path)));
        }
    }
    all
}
