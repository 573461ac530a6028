//! Calls as a suite for `toolpage test`, or as commands for a POSIX shell.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolpage_core::text::{counted, printable, visible};
use toolpage_core::{Outcome, Reply};
use toolpage_eval::normalise;
use toolpage_eval::suite::CALLS_PER_CASE;

use crate::api::Refusal;
use crate::record::Record;
use crate::timeline::Timeline;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    #[default]
    Suite,
    Shell,
}

#[derive(Serialize)]
pub(crate) struct Export {
    text: String,
    notes: Vec<String>,
}

/// One word for a shell, whatever is in it.
fn word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:@".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", printable(text).replace('\'', r"'\''")) }
}

fn page_of(record: &Record) -> String {
    word(&record.origin.as_ref().map_or_else(|| record.url.clone(), |origin| origin.name_of(&record.url)))
}

/// The value as a suite has to write it, where an object with only `$` keys would be a constraint.
/// Of a string with the `passing` origin in it, only the longest other part is expected.
fn literal(value: Value, passing: Option<&str>) -> Value {
    let literal = |value| literal(value, passing);
    match value {
        Value::String(text) if let Some(origin) = passing.filter(|origin| text.contains(origin)) => {
            json!({"$contains": text.split(origin).max_by_key(|part| part.len())})
        }
        Value::Array(items) => items.into_iter().map(literal).collect(),
        Value::Object(members) if !members.is_empty() && members.keys().all(|key| key.starts_with('$')) => {
            json!({"$eq": members})
        }
        Value::Object(members) => members.into_iter().map(|(key, member)| (key, literal(member))).collect(),
        scalar => scalar,
    }
}

fn ran(record: &Record) -> Option<&Reply> {
    record.reply.as_ref().filter(|reply| matches!(reply.outcome, Outcome::Done | Outcome::Failed))
}

pub(crate) fn export(timeline: &Timeline, ids: &[u64], format: Format) -> Result<Export, Refusal> {
    let ids = std::collections::BTreeSet::from_iter(ids);
    let why = match format {
        Format::Suite => "a suite takes calls that ended done or failed, and are still kept whole",
        Format::Shell => "a command takes calls that are still kept whole",
    };
    let kept = ids.iter().filter_map(|id| timeline.get(**id)).filter(|record| !record.is_shortened);
    let mut records: Vec<_> =
        kept.filter(|record| format == Format::Shell || ran(record).is_some()).collect();
    let page = &records.first().ok_or(Refusal::NothingToExport(why))?.page;
    let mut notes = Vec::new();
    let mut count = ids.len();
    let mut note_loss = |left: usize, why: &str| {
        notes.extend((left < count).then(|| format!("Left out {}: {why}.", counted(count - left, "call"))));
        count = left;
    };
    note_loss(records.len(), why);
    records.retain(|record| record.page == *page);
    note_loss(records.len(), "an export is of one page");
    let visit = records[0].visit;
    records.retain(|record| record.visit == visit);
    note_loss(records.len(), "an export ends where you reloaded the page or changed its address");
    if format == Format::Shell {
        // A script must not do what was refused. One call alone was picked on purpose.
        if ids.len() > 1 {
            records
                .retain(|record| record.reply.as_ref().is_none_or(|reply| reply.outcome != Outcome::Denied));
        }
        let why = "a script leaves out calls that were denied";
        records.first().ok_or(Refusal::NothingToExport(why))?;
        note_loss(records.len(), why);
        return Ok(Export { text: commands(&records), notes });
    }
    records.truncate(CALLS_PER_CASE);
    note_loss(records.len(), &format!("a case has at most {CALLS_PER_CASE}"));
    let yes = if records.iter().any(|record| record.approved_by.is_some()) { " --yes" } else { "" };
    notes.push(format!(
        "Save it as suite.json, and run: toolpage test {} suite.json{yes}",
        page_of(records[0])
    ));
    notes.push("It starts on a fresh page, and expects these very results. Loosen any that vary.".to_owned());
    Ok(Export { text: suite(&records), notes })
}

fn suite(records: &[&Record]) -> String {
    let expected = |record: &&Record| {
        let arguments = literal(serde_json::from_str(&record.input).unwrap_or_default(), None);
        let mut call = json!({"functionName": record.tool, "arguments": arguments});
        if let Some(reply) = ran(record).filter(|_| !record.was_prompted) {
            let passing = record.origin.as_ref().and_then(|origin| origin.passing_origin());
            call["result"] = literal(normalise::result(reply), passing.as_deref());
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

/// Several calls share one open page, as they did.
fn commands(records: &[&Record]) -> String {
    let call = |page: &str, record: &Record| {
        let (tool, input) = (word(&record.tool), word(&visible(&record.input)));
        match (record.tool.starts_with('-'), &*record.input) {
            (true, _) => format!("toolpage call --input={input} -- {page} {tool}\n"),
            (false, "{}") => format!("toolpage call {page} {tool}\n"),
            (false, _) => format!("toolpage call {page} {tool} --input {input}\n"),
        }
    };
    let page = page_of(records[0]);
    if let [only] = records {
        return call(&page, only);
    }
    let calls: String = records.iter().map(|record| call("\"$page\"", record)).collect();
    format!("page=$(toolpage open {page} | awk 'NR == 1 {{ print $1 }}')\n{calls}toolpage close \"$page\"\n")
}
