//! Objects and arrays.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::NoSample;
use super::demands::{Demands, Spot};
use super::maker::Maker;

/// Below this depth only what is required is made, so that a recursive schema ends.
const GENEROUS_DEPTH: usize = 4;
/// How many more variants than it has items an array tries, to find one that it does not hold yet.
const SPARE_VARIANTS: usize = 16;

fn names(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned)
}

impl<'a> Maker<'a> {
    pub fn object(&mut self, demands: &Demands<'a>, spot: Spot) -> Result<Value, NoSample> {
        let mut members = Map::new();
        for key in demands.all("required").flat_map(names) {
            self.add(&mut members, key, demands, spot)?;
        }
        let (least, most) = demands.sizes("minProperties", "maxProperties");
        let declared = demands.all("properties").filter_map(Value::as_object).flat_map(Map::keys);
        for (index, key) in declared.enumerate() {
            let is_wanted = self.is_full && spot.depth < GENEROUS_DEPTH && spot.pick(4, index) < 3;
            if members.len() < if is_wanted { most } else { least } {
                let _ = self.add(&mut members, key.clone(), demands, spot);
            }
        }
        for number in members.len()..least {
            self.add(&mut members, format!("key{number}"), demands, spot)?;
        }
        Ok(members.into())
    }

    /// Adds a member and those that it makes necessary, or none of them.
    fn add(
        &mut self,
        members: &mut Map<String, Value>,
        key: String,
        demands: &Demands<'a>,
        spot: Spot,
    ) -> Result<(), NoSample> {
        let (mut waiting, mut added) = (vec![key], Map::new());
        while let Some(key) = waiting.pop() {
            self.spend(1, spot)?;
            if members.contains_key(&key) || added.contains_key(&key) {
                continue;
            }
            let dependencies = demands.all("dependentRequired").chain(demands.all("dependencies"));
            waiting.extend(dependencies.flat_map(|all| names(&all[&key])));
            let path = if spot.path.is_empty() { key.clone() } else { format!("{}.{key}", spot.path) };
            let schemas = demands.0.iter().flat_map(|schema| self.member_schemas(schema, &key)).collect();
            let value =
                self.make(schemas, Spot { path: &path, name: &key, depth: spot.depth + 1, ..spot })?;
            added.insert(key, value);
        }
        members.extend(added);
        Ok(())
    }

    fn member_schemas(&mut self, schema: &'a Value, key: &str) -> Vec<&'a Value> {
        let patterns = schema["patternProperties"].as_object().into_iter().flatten();
        let matching = patterns.filter(|(pattern, _)| self.names(pattern, key)).map(|(_, schema)| schema);
        let named: Vec<_> = schema["properties"].get(key).into_iter().chain(matching).collect();
        if named.is_empty() { schema.get("additionalProperties").into_iter().collect() } else { named }
    }

    pub fn array(&mut self, demands: &Demands<'a>, spot: Spot) -> Result<Value, NoSample> {
        let (least, most) = demands.sizes("minItems", "maxItems");
        let contained =
            demands.all("contains").next().map_or(0, |_| demands.sizes("minContains", "").0.max(1));
        let least = least.max(contained);
        if least > most {
            return Err(spot.refuse(&format!("it cannot have at least {least} items and at most {most}")));
        }
        let is_unique = demands.all("uniqueItems").any(|unique| unique == true);
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        // An empty list tries little of a tool, so there is one item where there can be.
        let wanted = if spot.depth < GENEROUS_DEPTH { least.max(1).min(most) } else { least };
        for index in 0..wanted {
            let mut schemas: Vec<_> =
                demands.0.iter().filter_map(|schema| item_schema(schema, index)).collect();
            schemas.extend(demands.all("contains").filter(|_| index < contained));
            let path = format!("{}[{index}]", spot.path);
            let spot = Spot { path: &path, depth: spot.depth + 1, ..spot };
            let mut variants = (0..wanted.saturating_add(SPARE_VARIANTS)).map(|tried| {
                self.make(schemas.clone(), Spot { variant: spot.variant + index + tried, ..spot })
            });
            let new = variants
                .find(|item| !is_unique || item.as_ref().map_or(true, |item| seen.insert(item.to_string())));
            match new.unwrap_or_else(|| Err(spot.refuse("found no value that differs from the other items")))
            {
                Ok(item) => items.push(item),
                Err(_) if index >= least => break,
                Err(reason) => return Err(reason),
            }
        }
        Ok(items.into())
    }
}

fn item_schema(schema: &Value, index: usize) -> Option<&Value> {
    match (schema["prefixItems"].get(index), schema.get("items")) {
        (Some(own), _) => Some(own),
        (None, Some(Value::Array(tuple))) => tuple.get(index).or(schema.get("additionalItems")),
        (None, every) => every,
    }
}
