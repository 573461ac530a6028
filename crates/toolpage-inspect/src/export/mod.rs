//! Which calls go into an export, and what its reader is told of the rest.

#[cfg(test)]
mod properties;
mod shell;
mod suite;

use serde::{Deserialize, Serialize};
use toolpage_core::text::counted;
use toolpage_core::{Outcome, Reply};
use toolpage_eval::suite::CALLS_PER_CASE;

use crate::api::Refusal;
use crate::record::Record;
use crate::secrets::{MASK, without_password};
use crate::timeline::Timeline;
use shell::{commands, word};
use suite::suite;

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

fn page_of(record: &Record) -> String {
    let name = record.origin.as_ref().map(|origin| origin.name_of(&record.url));
    word(&without_password(name.as_ref().unwrap_or(&record.url)))
}

fn masking_note(records: &[&Record]) -> Option<String> {
    let is_masked = records.iter().any(|record| record.is_masked()) || page_of(records[0]).contains(MASK);
    is_masked.then(|| format!("Passwords are written {MASK}. Put them in before you run it."))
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
        notes.extend(masking_note(&records));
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
    notes.extend(masking_note(&records));
    Ok(Export { text: suite(&records), notes })
}
