//! Joins, through an index of the partners, so that the time grows only with the records and the result.

use foldhash::HashMap;
use indexmap::IndexSet;
use serde_json::Value;
use toolpage_core::text::counted;
use toolpage_query::language::{Linguist, Linked};
use toolpage_query::words::fold;

use super::{Collection, Fault, JOINED_BYTES, MOST_JOIN_KEYS};
use crate::Error;
use crate::config::{self, Key, shape};
use crate::error::{Place, Quoted};
use crate::sources::field;

/// What a copy of a partner costs in memory, beside its text.
const RECORD_BYTES: usize = 512;

/// The partners that have each key.
type Index = HashMap<String, Vec<usize>>;

/// For each record, the keys that its fields make: none if one is empty, and several if one is a list.
///
/// They are text, so that a spreadsheet's number 7 finds front matter's `"7"`.
fn keys(collection: &Collection, paths: &[(&str, Key<'_>)]) -> Result<Vec<Vec<String>>, Error> {
    let (mut all, mut bytes) = (vec![vec![String::new()]; collection.records.len()], 0);
    let size = |texts: &[String]| texts.iter().map(|text| size_of::<String>() + text.len()).sum::<usize>();
    for (path, key) in paths {
        for ((keys, values), record) in
            all.iter_mut().zip(collection.column(path, *key)?).zip(&collection.records)
        {
            let part = |value: &&Value| format!("{:?}", Linked.compose(field::as_text(value).trim()));
            let parts: Vec<_> = values.iter().map(part).collect();
            bytes += parts.len() * size(keys) + keys.len() * size(&parts);
            if keys.len() * parts.len() > MOST_JOIN_KEYS || bytes > JOINED_BYTES {
                return Err(record.place.error(Fault::TooManyKeys));
            }
            *keys =
                keys.iter().flat_map(|key| parts.iter().map(move |part| format!("{key}{part}"))).collect();
        }
    }
    Ok(all)
}

/// Tells of a key that finds no partner, and would but for case or accents. As ids, the two may truly differ.
fn near_miss(
    name: &str,
    missed: &[(&Place, String)],
    index: &Index,
    partners: &Collection,
) -> Option<String> {
    missed.first()?;
    let mut alike: HashMap<String, usize> = HashMap::default();
    for (key, found) in index {
        alike.entry(fold(key, &Linked)).and_modify(|first| *first = found[0].min(*first)).or_insert(found[0]);
    }
    let (place, partner) =
        missed.iter().find_map(|(place, key)| Some((place, *alike.get(&fold(key, &Linked))?)))?;
    let (name, partner) = (Quoted::from(name), &partners.records[partner].place);
    Some(format!(
        "{place}: the join {name} misses the partner at {partner}, whose key differs only in case or accents. Spell them alike."
    ))
}

/// The value of the join for each record of `own`.
pub fn values(
    own: &Collection,
    partners: &Collection,
    (name, join, key): (&str, &shape::Join, Key<'_>),
    warnings: &mut Vec<String>,
) -> Result<Vec<Value>, Error> {
    for (list, is_empty) in [("on", join.on.is_empty()), ("fields", join.fields.is_empty())] {
        if is_empty {
            return Err(key.at(list).error(config::Fault::Empty(list)));
        }
    }
    key.at("fields").items(&join.fields).try_for_each(|(path, key)| partners.check_field(path, key))?;
    let (ours, theirs): (Vec<_>, Vec<_>) =
        key.at("on").entries(&join.on).map(|(ours, theirs, key)| ((ours, key), (&**theirs, key))).unzip();
    let mut index = Index::default();
    for (partner, keys) in keys(partners, &theirs)?.into_iter().enumerate() {
        keys.into_iter().for_each(|key| index.entry(key).or_default().push(partner));
    }
    let given: Vec<_> =
        partners.records.iter().map(|partner| field::select(&partner.fields, &join.fields)).collect();
    let sizes: Vec<_> = given.iter().map(|value| RECORD_BYTES + value.to_string().len()).collect();

    // All is matched before anything is copied, so that too large a join is refused at once.
    let (mut matches, mut bytes, mut unmatched, mut missed) = (Vec::new(), 0, Vec::new(), Vec::new());
    for (record, keys) in own.records.iter().zip(keys(own, &ours)?) {
        let mut found = IndexSet::new();
        for partner in keys.iter().filter_map(|key| index.get(key)).flatten() {
            found.insert(*partner);
            bytes += sizes[*partner];
            if !join.many && found.len() > 1 {
                let [first, second] =
                    [found[0], found[1]].map(|partner| partners.records[partner].place.clone());
                return Err(record.place.error(Fault::SeveralPartners { join: name.into(), first, second }));
            }
            if bytes > JOINED_BYTES {
                return Err(key.error(Fault::JoinTooLarge));
            }
        }
        unmatched.extend((!join.many && found.is_empty() && !keys.is_empty()).then_some(&record.place));
        let mut unknown = keys.into_iter().filter(|key| !index.contains_key(key));
        missed.extend(unknown.next().map(|key| (&record.place, key)));
        matches.push(found);
    }
    warnings.extend(near_miss(name, &missed, &index, partners));
    warnings.extend(unmatched.first().map(|place| {
        let (name, from, count) = (Quoted::from(name), Quoted::from(&join.from), counted(unmatched.len(), "record"));
        format!("{place}: the join {name} finds no published partner in {from}, and is null for {count} like this.")
    }));
    let value = |found: IndexSet<usize>| {
        let mut values = found.into_iter().map(|partner| given[partner].clone());
        if join.many { values.collect() } else { values.next().unwrap_or_default() }
    };
    Ok(matches.into_iter().map(value).collect())
}
