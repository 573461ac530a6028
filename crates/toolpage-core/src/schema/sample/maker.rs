//! Builds one value towards all the subschemas that apply to it, trying their alternatives in turn.

use std::collections::HashMap;
use std::time::SystemTime;

use jsonschema::Validator;
use serde_json::{Value, json};

use super::demands::{Demands, Spot, own_keywords, unmet};
use super::{NoSample, numbers, strings};
use crate::limits;
use crate::schema::{build_validator, referent};

/// For all attempts at one input together. A step is a subschema, a candidate, or 64 bytes of one.
const STEPS: usize = 50_000;
/// What compiling a subschema counts for.
const STEPS_TO_COMPILE: usize = 20;

pub(super) struct Maker<'a> {
    root: &'a Value,
    now: SystemTime,
    pub is_full: bool,
    steps: usize,
    validators: HashMap<(*const Value, bool), Option<Validator>>,
}

/// Ways to go on, each a list of subschemas.
type Fork<'a> = Vec<Vec<&'a Value>>;

impl<'a> Maker<'a> {
    pub fn new(root: &'a Value, now: SystemTime, is_full: bool) -> Self {
        Self { root, now, is_full, steps: 0, validators: HashMap::new() }
    }

    pub fn make(&mut self, schemas: Vec<&'a Value>, spot: Spot) -> Result<Value, NoSample> {
        self.branch(Demands::default(), schemas, Vec::new(), 0, spot)
    }

    pub fn spend(&mut self, steps: usize, spot: Spot) -> Result<(), NoSample> {
        self.steps += steps;
        if self.steps > STEPS {
            Err(spot.refuse("the schema asks for more than a sample can hold"))
        } else {
            Ok(())
        }
    }

    fn branch(
        &mut self,
        mut demands: Demands<'a>,
        mut added: Vec<&'a Value>,
        mut forks: Vec<Fork<'a>>,
        taken: usize,
        spot: Spot,
    ) -> Result<Value, NoSample> {
        if spot.depth.max(taken) >= limits::DEPTH / 2 {
            return Err(spot.refuse("the schema nests too deeply, or requires itself"));
        }
        self.spend(1, spot)?;
        added.reverse();
        while let Some(schema) = added.pop() {
            self.spend(1 + (demands.0.len() + forks.iter().map(Vec::len).sum::<usize>()) / 64, spot)?;
            if schema == false {
                return Err(spot.refuse("the schema does not allow it"));
            }
            if demands.0.iter().any(|known| std::ptr::eq(*known, schema)) {
                continue;
            }
            demands.0.push(schema);
            added.extend(referent(schema, self.root));
            added.extend(schema["allOf"].as_array().into_iter().flatten().rev());
            let lists = ["anyOf", "oneOf"].into_iter().filter_map(|keyword| schema[keyword].as_array());
            forks.extend(lists.map(|list| list.iter().map(|branch| vec![branch]).collect()));
            if schema.get("if").is_some() {
                let way =
                    |keywords: &[&str]| keywords.iter().filter_map(|keyword| schema.get(keyword)).collect();
                forks.push(vec![way(&["else"]), way(&["if", "then"])]);
            }
        }
        let Some(mut ways) = forks.pop().filter(|ways| !ways.is_empty()) else {
            return self.value(&demands, spot);
        };
        let first = spot.pick(ways.len(), taken);
        ways.rotate_left(first);
        first_found(ways, |way| self.branch(demands.clone(), way, forks.clone(), taken + 1, spot))
    }

    fn value(&mut self, demands: &Demands<'a>, spot: Spot) -> Result<Value, NoSample> {
        if let Some(only) = demands.all("const").next() {
            return self.first_fitting(vec![only.clone()], demands, spot);
        }
        if let Some(listed) = demands.all("enum").find_map(Value::as_array) {
            let mut listed = listed.clone();
            // A list often starts with a placeholder.
            listed.sort_by_key(|value| {
                (value.is_null() || value == "", !demands.all("default").any(|usual| usual == value))
            });
            let first = spot.variant % listed.len().max(1);
            listed.rotate_left(first);
            self.spend(listed.len() / 16, spot)?;
            return self.first_fitting(listed, demands, spot);
        }
        let types = demands.types();
        if types.is_empty() {
            return Err(unmet(demands, spot));
        }
        first_found(types, |kind| {
            self.spend(1, spot)?;
            let made = match kind {
                "object" => return self.object(demands, spot),
                "array" => return self.array(demands, spot),
                "string" => strings::candidates(demands, spot, self.now),
                "number" => numbers::candidates(demands, spot.variant),
                "boolean" => vec![(spot.variant % 2 == 1).into(), spot.variant.is_multiple_of(2).into()],
                _ => vec![Value::Null],
            };
            let bytes: usize = made.iter().filter_map(Value::as_str).map(str::len).sum();
            let patterns = demands.all("pattern").count();
            self.spend(made.len() / 4 + bytes / 64 + patterns * STEPS_TO_COMPILE, spot)?;
            let offered = demands.0.iter().filter(|_| spot.variant == 0).flat_map(|schema| {
                schema.get("default").into_iter().chain(schema["examples"].as_array().into_iter().flatten())
            });
            let offered = offered
                .filter(|value| !value.is_null() && *value != "" && !strings::is_past(value, self.now));
            self.first_fitting(offered.map(numbers::tidy).chain(made).collect(), demands, spot)
        })
    }

    /// A candidate that also has the right format is preferred, since the host does not insist on that.
    fn first_fitting(
        &mut self,
        candidates: Vec<Value>,
        demands: &Demands<'a>,
        spot: Spot,
    ) -> Result<Value, NoSample> {
        let mut fallback = None;
        for candidate in candidates {
            self.spend(1 + candidate.to_string().len() / 64, spot)?;
            if demands.0.iter().all(|schema| self.fits(&candidate, schema, false)) {
                if demands.0.iter().all(|schema| self.fits(&candidate, schema, true)) {
                    return Ok(candidate);
                }
                fallback.get_or_insert(candidate);
            }
        }
        fallback.ok_or_else(|| unmet(demands, spot))
    }

    /// Whatever cannot be compiled is left to the check of the whole input.
    fn fits(&mut self, value: &Value, schema: &'a Value, by_format: bool) -> bool {
        let validator = self.validators.entry((std::ptr::from_ref(schema), by_format)).or_insert_with(|| {
            let own = match (by_format, schema["format"].as_str()) {
                (true, Some(format)) if strings::is_pattern(format) => json!({"pattern": format}),
                (true, format) => json!({"format": format?}),
                (false, _) => Some(own_keywords(schema)).filter(|own| !own.is_empty())?.into(),
            };
            self.steps += STEPS_TO_COMPILE;
            build_validator(&own, true).ok()
        });
        validator.as_ref().is_none_or(|validator| validator.is_valid(value))
    }

    /// Whether `key` is one that `pattern`, a key of `patternProperties`, applies to.
    pub fn names(&mut self, pattern: &str, key: &str) -> bool {
        self.steps += STEPS_TO_COMPILE;
        self.steps <= STEPS
            && build_validator(&json!({"pattern": pattern}), false)
                .is_ok_and(|each| each.is_valid(&key.into()))
    }
}

/// The first success, or else the first failure. There is at least one way.
fn first_found<T>(
    ways: Vec<T>,
    mut attempt: impl FnMut(T) -> Result<Value, NoSample>,
) -> Result<Value, NoSample> {
    let mut results = ways.into_iter().map(&mut attempt);
    let first = results.next().expect("there is a way to try");
    first.or_else(|reason| results.find(Result::is_ok).unwrap_or(Err(reason)))
}
