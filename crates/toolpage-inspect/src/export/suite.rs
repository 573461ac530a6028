//! Calls as a suite for `toolpage test`.

use serde_json::{Value, json};
use toolpage_core::Schema;
use toolpage_core::text::counted;
use toolpage_eval::normalise;

use super::ran;
use crate::record::Record;
use crate::secrets::MASK;

/// The value as a suite has to write it, where an object with only `$` keys would be a constraint.
/// Of a string with any of the `unknowns` in it, only the longest other part is expected.
fn literal(value: Value, unknowns: &[&str]) -> Value {
    let literal = |value| literal(value, unknowns);
    match value {
        Value::String(text) if unknowns.iter().any(|unknown| text.contains(unknown)) => {
            let parts = unknowns.iter().fold(vec![&*text], |parts, unknown| {
                parts.into_iter().flat_map(|part| part.split(unknown)).collect()
            });
            let longest = parts.into_iter().filter(|part| !part.is_empty()).max_by_key(|part| part.len());
            longest.map_or_else(|| json!({"$any": true}), |part| json!({"$contains": part}))
        }
        Value::Array(items) => items.into_iter().map(literal).collect(),
        Value::Object(members) if !members.is_empty() && members.keys().all(|key| key.starts_with('$')) => {
            json!({"$eq": members})
        }
        Value::Object(members) => members.into_iter().map(|(key, member)| (key, literal(member))).collect(),
        scalar => scalar,
    }
}

/// A tool may give out a password that it was never given, and in a text that is itself JSON.
fn mask_issued(result: &mut Value) {
    Schema::any_object().mask_secrets(result, &[]);
    if let Some(inner) = result.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok()) {
        let mut masked = inner.clone();
        mask_issued(&mut masked);
        if masked != inner {
            *result = MASK.into();
        }
    }
}

pub(super) fn suite(records: &[&Record]) -> String {
    let expected = |record: &&Record| {
        let arguments = literal(serde_json::from_str(&record.input).unwrap_or_default(), &[]);
        let mut call = json!({"functionName": record.tool, "arguments": arguments});
        if let Some(reply) = ran(record).filter(|_| !record.was_prompted) {
            let passing = record.origin.as_ref().and_then(|origin| origin.passing_origin());
            let mut result = normalise::result(reply);
            mask_issued(&mut result);
            call["result"] = literal(result, &Vec::from_iter(passing.as_deref().into_iter().chain([MASK])));
        }
        call
    };
    let name = match records {
        [only] => only.tool.clone(),
        _ => format!("{} and {}", records[0].tool, counted(records.len() - 1, "more call")),
    };
    let calls = Value::from_iter(records.iter().map(expected));
    format!("{:#}\n", json!([{"name": name, "messages": [], "expectedCall": calls}]))
}
