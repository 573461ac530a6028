//! Walks two schemas side by side, through references, properties, items and alternatives.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};
use toolpage_core::limits;
use toolpage_core::schema::resolve;
use toolpage_core::text::clip;

use super::keywords::{Difference, Effect, compare, compare_choices, from_to};

static ANYTHING: Value = Value::Bool(true);
/// The branches of a `oneOf` are taken not to overlap, so that a further one only widens it.
const ALTERNATIVES: [&str; 2] = ["anyOf", "oneOf"];
const DESCRIBING: [&str; 4] = ["title", "description", "default", "examples"];

/// A subschema's keywords, with those of what it refers to. Each is taken out as it is compared.
type Keywords<'a> = BTreeMap<&'a str, &'a Value>;

struct Walk<'a> {
    roots: [&'a Value; 2],
    /// A shared definition is compared once, which also ends recursion.
    seen: HashSet<[*const Value; 2]>,
    depth: usize,
    found: Vec<Difference>,
}

pub(super) fn differences(name: &str, old: &Value, new: &Value) -> Vec<Difference> {
    let mut walk = Walk { roots: [old, new], seen: HashSet::new(), depth: 0, found: Vec::new() };
    if old != new {
        walk.schemas(name, [old, new]);
    }
    walk.found
}

fn keywords<'a>(schema: &'a Value, root: &'a Value) -> Keywords<'a> {
    let target = resolve(schema, root);
    let members =
        |schema: &'a Value| schema.as_object().into_iter().flatten().map(|(key, value)| (&**key, value));
    let mut all: Keywords =
        members(target).chain(members(schema).filter(|(key, _)| *key != "$ref")).collect();
    all.retain(|key, _| !["$defs", "definitions"].contains(key));
    all
}

/// A reference is the same as its target, unless it has keywords beside it.
fn identity(schema: &Value, root: &Value) -> *const Value {
    let has_own_keywords = schema.as_object().is_some_and(|own| own.len() > 1) && !std::ptr::eq(schema, root);
    if has_own_keywords { schema } else { resolve(schema, root) }
}

fn take_list<'a>(keywords: &mut Keywords<'a>, names: &[&str]) -> Option<Vec<&'a Value>> {
    let name = names.iter().find(|name| keywords.get(**name).is_some_and(|list| list.is_array()))?;
    Some(keywords.remove(*name)?.as_array()?.iter().collect())
}

/// The values that it lists, however it lists them. Chromium writes a `select` in two ways at once.
fn take_choices(keywords: &mut Keywords) -> Option<BTreeSet<String>> {
    let mut lists = Vec::new();
    for name in ALTERNATIVES {
        let branches = keywords.get(name).copied().and_then(Value::as_array);
        if let Some(constants) =
            branches.and_then(|all| all.iter().map(|branch| branch.get("const")).collect())
        {
            keywords.remove(name);
            lists.push(constants);
        }
    }
    lists.extend(take_list(keywords, &["enum"]));
    lists.extend(keywords.remove("const").map(|only| vec![only]));
    let sets = lists.into_iter().map(|list| list.into_iter().map(Value::to_string).collect::<BTreeSet<_>>());
    sets.reduce(|one, other| &one & &other)
}

impl<'a> Walk<'a> {
    fn note(&mut self, place: &str, found: impl IntoIterator<Item = Difference>) {
        self.found.extend(found.into_iter().map(|(effect, words)| (effect, format!("{place}: {words}"))));
    }

    fn schemas(&mut self, place: &str, [old, new]: [&'a Value; 2]) {
        if !self.seen.insert([identity(old, self.roots[0]), identity(new, self.roots[1])]) {
            return;
        }
        match (old == false, new == false) {
            (false, true) => self.note(place, [(Effect::Narrowed, "is no longer allowed".to_owned())]),
            (true, false) => self.note(place, [(Effect::Widened, "is now allowed".to_owned())]),
            _ if self.depth > 4 * limits::DEPTH => {
                self.note(place, [(Effect::Narrowed, "is too deep to compare".to_owned())]);
            }
            _ => {
                self.depth += 1;
                self.keywords(place, [old, new]);
                self.depth -= 1;
            }
        }
    }

    fn keywords(&mut self, place: &str, schemas: [&'a Value; 2]) {
        let mut both = [0, 1].map(|side| keywords(schemas[side], self.roots[side]));
        let [old_choices, new_choices] = both.each_mut().map(take_choices);
        let kinds =
            both.each_ref().map(|keywords| ALTERNATIVES.into_iter().find(|name| keywords.contains_key(name)));
        if let [Some(old), Some(new)] = kinds
            && old != new
        {
            let effect = if new == "oneOf" { Effect::Narrowed } else { Effect::Widened };
            self.note(place, [(effect, format!("{old} became {new}"))]);
        }
        let lists = both.each_mut().map(|keywords| take_list(keywords, &ALTERNATIVES));
        let says_no_more = |keywords: &Keywords| keywords.keys().all(|keyword| DESCRIBING.contains(keyword));
        match lists {
            [None, None] => {}
            // A plain schema has become one of several, or the other way round.
            [None, Some(new)] if new_choices.is_none() && says_no_more(&both[1]) => {
                return self.branches(place, [vec![schemas[0]], new], true);
            }
            [Some(old), None] if old_choices.is_none() && says_no_more(&both[0]) => {
                return self.branches(place, [old, vec![schemas[1]]], true);
            }
            lists => self.branches(place, lists.map(|list| list.unwrap_or(vec![&ANYTHING])), true),
        }
        self.note(place, compare_choices(old_choices, new_choices));
        let all_of = both.each_mut().map(|keywords| take_list(keywords, &["allOf"]).unwrap_or_default());
        self.branches(place, all_of, false);
        self.properties(place, &mut both);
        let tuples = both
            .each_mut()
            .map(|keywords| take_list(keywords, &["prefixItems", "items"]).unwrap_or_default());
        for index in 0..tuples[0].len().max(tuples[1].len()) {
            self.schemas(
                &format!("{place}[{index}]"),
                tuples.each_ref().map(|tuple| tuple.get(index).map_or(&ANYTHING, |item| item)),
            );
        }
        for (keyword, mark) in [("items", "[]"), ("additionalProperties", ".*")] {
            let inner = both.each_mut().map(|keywords| keywords.remove(keyword).unwrap_or(&ANYTHING));
            self.schemas(&format!("{place}{mark}"), inner);
        }
        for keyword in both.iter().flat_map(Keywords::keys).collect::<BTreeSet<_>>() {
            self.note(place, compare(keyword, both[0].get(keyword).copied(), both[1].get(keyword).copied()));
        }
    }

    fn properties(&mut self, place: &str, both: &mut [Keywords<'a>; 2]) {
        let declared =
            both.each_mut().map(|keywords| keywords.remove("properties").and_then(Value::as_object));
        let required: [BTreeSet<_>; 2] = both.each_mut().map(|keywords| {
            take_list(keywords, &["required"]).into_iter().flatten().filter_map(Value::as_str).collect()
        });
        let names = declared.into_iter().flatten().flat_map(Map::keys).map(String::as_str);
        for name in names.chain(required.iter().flatten().copied()).collect::<BTreeSet<_>>() {
            let place = format!("{place}.{}", clip(name, 80));
            let schemas = declared.map(|properties| properties?.get(name));
            let change = match (schemas, required.each_ref().map(|names| names.contains(name))) {
                ([Some(_), None], _) => Some((Effect::Narrowed, "was removed")),
                ([None, Some(_)], [_, true]) => Some((Effect::Required, "was added, and is required")),
                ([None, Some(_)], _) => Some((Effect::Added, "was added")),
                (_, [false, true]) => Some((Effect::Required, "is now required")),
                (_, [true, false]) => Some((Effect::Widened, "is no longer required")),
                _ => None,
            };
            self.note(&place, change.map(|(effect, words)| (effect, words.to_owned())));
            if let [Some(old), Some(new)] = schemas {
                self.schemas(&place, [old, new]);
            }
        }
    }

    /// Pairs branches that are the same, then those of one type, then the rest by position.
    fn branches(&mut self, place: &str, [mut old, mut new]: [Vec<&'a Value>; 2], are_alternatives: bool) {
        let likenesses: [fn(&Value) -> String; 3] =
            [Value::to_string, |each| each["type"].to_string(), |_| String::new()];
        for likeness in likenesses {
            let mut waiting = HashMap::<_, Vec<_>>::new();
            new.iter().rev().for_each(|branch| waiting.entry(likeness(branch)).or_default().push(*branch));
            let mut paired = HashSet::new();
            old.retain(|branch| {
                let Some(partner) = waiting.get_mut(&likeness(branch)).and_then(Vec::pop) else {
                    return true;
                };
                paired.insert(std::ptr::from_ref(partner));
                self.schemas(place, [branch, partner]);
                false
            });
            new.retain(|branch| !paired.contains(&std::ptr::from_ref(*branch)));
        }
        let (what, lost, gained) = match are_alternatives {
            true => ("the alternative", Effect::Narrowed, Effect::Widened),
            false => ("the condition", Effect::Widened, Effect::Narrowed),
        };
        self.note(place, old.into_iter().map(|branch| (lost, from_to(what, Some(branch), None))));
        self.note(place, new.into_iter().map(|branch| (gained, from_to(what, None, Some(branch)))));
    }
}
