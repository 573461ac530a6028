//! What a change to one keyword of a schema does to the values that fit it.

use std::collections::BTreeSet;

use serde_json::Value;
use toolpage_core::text::clip;

const LONGEST_SHOWN: usize = 120;
/// How much of what two long texts share is shown before they part.
const CONTEXT: usize = 30;
const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "array", "object", "null"];
/// The other keywords that decide what fits. All the rest only describe.
const ASSERTIONS: [&str; 20] = [
    "oneOf",
    "pattern",
    "format",
    "multipleOf",
    "uniqueItems",
    "not",
    "if",
    "then",
    "else",
    "contains",
    "propertyNames",
    "patternProperties",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "additionalItems",
    "unevaluatedItems",
    "unevaluatedProperties",
    "$ref",
    "$dynamicRef",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Some values no longer fit, or mean something else.
    Narrowed,
    /// More values fit.
    Widened,
    /// There is a new property that may be left out.
    Added,
    /// A property can no longer be left out.
    Required,
    /// The same values fit.
    Reworded,
}

pub(super) type Difference = (Effect, String);

pub(super) fn from_to(what: &str, old: Option<&Value>, new: Option<&Value>) -> String {
    let (old, new) = (old.map(Value::to_string), new.map(Value::to_string));
    let shown = |text: &str, skipped: usize| {
        let rest: String = text.chars().skip(skipped).collect();
        format!("{}{}", if skipped > 0 { "…" } else { "" }, clip(&rest, LONGEST_SHOWN))
    };
    match (old, new) {
        (Some(old), Some(new)) => {
            let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
            let skipped = if shared + CONTEXT > LONGEST_SHOWN { shared - CONTEXT } else { 0 };
            format!("{what} changed from {} to {}", shown(&old, skipped), shown(&new, skipped))
        }
        (Some(old), None) => format!("{what} {} was removed", shown(&old, 0)),
        (None, new) => format!("{what} {} was added", shown(&new.unwrap_or_default(), 0)),
    }
}

pub(super) fn compare(keyword: &str, old: Option<&Value>, new: Option<&Value>) -> Option<Difference> {
    if old == new {
        return None;
    }
    let narrowed_if = |is_narrower| if is_narrower { Effect::Narrowed } else { Effect::Widened };
    let bound = |unset: f64, sign: f64| {
        let [old, new] = [old, new].map(|given| sign * given.and_then(Value::as_f64).unwrap_or(unset));
        if old == new { Effect::Reworded } else { narrowed_if(new > old) }
    };
    let is_divisor = || Some(old?.as_f64()? % new?.as_f64()? == 0.0);
    let effect = match keyword {
        "type" if types(old) == types(new) => return None,
        "type" => narrowed_if(!types(old).is_subset(&types(new))),
        "minimum" | "exclusiveMinimum" => bound(f64::NEG_INFINITY, 1.0),
        "minLength" | "minItems" | "minProperties" | "minContains" => bound(0.0, 1.0),
        "maximum" | "exclusiveMaximum" | "maxLength" | "maxItems" | "maxProperties" | "maxContains" => {
            bound(f64::INFINITY, -1.0)
        }
        "multipleOf" if is_divisor() == Some(true) => Effect::Widened,
        "uniqueItems" => narrowed_if(new.is_some_and(|unique| unique == true)),
        // A call that leaves the value out now does something else.
        "default" if old.is_some() && new.is_some() => Effect::Narrowed,
        _ if ASSERTIONS.contains(&keyword) => narrowed_if(new.is_some()),
        _ => Effect::Reworded,
    };
    Some((effect, from_to(&clip(keyword, LONGEST_SHOWN), old, new)))
}

fn types(given: Option<&Value>) -> BTreeSet<&'static str> {
    let names = |name: &Value, kind| name == kind || (name == "number" && kind == "integer");
    let is_allowed = |kind: &&'static str| match given {
        Some(Value::Array(all)) => all.iter().any(|name| names(name, *kind)),
        one => one.is_none_or(|name| names(name, *kind)),
    };
    TYPES.into_iter().filter(is_allowed).collect()
}

/// `None` stands for any value.
pub(super) fn compare_choices(
    old: Option<BTreeSet<String>>,
    new: Option<BTreeSet<String>>,
) -> Vec<Difference> {
    let listed = |values: Vec<&String>| {
        let all = values.into_iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        (!all.is_empty()).then(|| clip(&all, 2 * LONGEST_SHOWN).into_owned())
    };
    let (lost, gained) = match (&old, &new) {
        (Some(old), Some(new)) => (
            listed(old.difference(new).collect()).map(|values| format!("no longer allows {values}")),
            listed(new.difference(old).collect()).map(|values| format!("now also allows {values}")),
        ),
        (None, Some(new)) => {
            (Some(format!("now allows only {}", listed(new.iter().collect()).unwrap_or_default())), None)
        }
        (Some(_), None) => (None, Some("is no longer limited to a list of values".to_owned())),
        (None, None) => (None, None),
    };
    lost.map(|words| (Effect::Narrowed, words))
        .into_iter()
        .chain(gained.map(|words| (Effect::Widened, words)))
        .collect()
}
