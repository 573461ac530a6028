//! The latest calls, bounded in number and in bytes, and readable from any revision on.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use serde_json::Value;
use toolpage_core::limits;
use toolpage_host::{Call, Conclusion};

use crate::pages::Shown;
use crate::record::Record;
use crate::secrets::Secrets;

/// A rejection that nothing handles is reported just after the call that left it has answered.
const AFTERMATH: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Timeline {
    /// By id, each with the revision of its last change.
    records: BTreeMap<u64, (u64, Record)>,
    /// The ids by those revisions.
    changes: BTreeMap<u64, u64>,
    revision: u64,
    last_id: u64,
    /// The calls that have not ended, by the host's id.
    open: HashMap<String, (u64, Call)>,
    last_ended: Option<u64>,
    /// Those that are kept whole although they are long, with the bytes that this takes.
    long: VecDeque<(u64, usize)>,
    long_bytes: usize,
    secrets: Secrets,
}

impl Timeline {
    pub fn get(&self, id: u64) -> Option<&Record> {
        self.records.get(&id).map(|(_, record)| record)
    }

    pub fn open_call(&self, id: u64) -> Option<Call> {
        self.open.values().find(|(own, _)| *own == id).map(|(_, call)| call.clone())
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The lowest id that is sure to be kept.
    pub fn oldest(&self) -> u64 {
        self.last_id.saturating_sub(limits::INSPECTED_CALLS as u64) + 1
    }

    /// What has changed after `revision`, as a revision, an id and a record.
    pub fn since(&self, revision: u64) -> impl Iterator<Item = (u64, u64, &Record)> {
        self.changes.range(revision + 1..).map(|(revision, id)| (*revision, *id, &self.records[id].1))
    }

    fn amend(&mut self, id: u64, change: impl FnOnce(&mut Record, &mut Secrets)) -> Option<u64> {
        let (revision, record) = self.records.get_mut(&id)?;
        change(record, &mut self.secrets);
        self.changes.remove(revision);
        self.revision += 1;
        *revision = self.revision;
        self.changes.insert(self.revision, id);
        Some(id)
    }

    pub fn amend_open(&mut self, call: &Call, change: impl FnOnce(&mut Record)) -> Option<u64> {
        self.amend(self.open.get(call.id())?.0, |record, secrets| {
            record.mask_for(call.tool(), secrets);
            change(record);
        })
    }

    pub fn add(&mut self, call: &Call, shown: Option<&Shown>, tool: &str, input: &Value) {
        let record = Record::new(call, shown, tool, input, &mut self.secrets);
        self.last_id += 1;
        self.open.insert(call.id().to_owned(), (self.last_id, call.clone()));
        self.records.insert(self.last_id, (0, record));
        self.amend(self.last_id, |_, _| {});
        let old = self.records.range(..self.oldest()).filter(|(_, (_, record))| record.ended.is_some());
        for (id, revision) in old.map(|(id, (revision, _))| (*id, *revision)).collect::<Vec<_>>() {
            self.records.remove(&id);
            self.changes.remove(&revision);
        }
    }

    pub fn end(&mut self, call: &Call, conclusion: Conclusion<'_>) {
        let Some((id, _)) = self.open.remove(call.id()) else { return };
        self.last_ended = self.amend(id, |record, secrets| {
            record.mask_for(call.tool(), secrets);
            record.end(conclusion, secrets);
        });
        if let Some(bytes @ 1..) = self.get(id).map(Record::excess) {
            self.long.push_back((id, bytes));
            self.long_bytes += bytes;
        }
        while (self.long_bytes > limits::INSPECTED_BYTES || self.long.len() > limits::INSPECTED_CALLS)
            && let Some((oldest, bytes)) = self.long.pop_front()
        {
            self.long_bytes -= bytes;
            self.records.get_mut(&oldest).into_iter().for_each(|(_, record)| record.shorten());
        }
    }

    /// Gives an error to the calls that are on its page, or else to one that has only just left.
    pub fn note_error(&mut self, page: &str, text: &str, is_uncaught: bool) {
        let is_on_page = |id: &u64| self.get(*id).is_some_and(|record| record.page == page);
        let is_recent = |id: &u64| {
            self.get(*id).and_then(|record| record.ended).is_some_and(|at| at.elapsed() < AFTERMATH)
        };
        let mut ids: Vec<_> = self.open.values().map(|(id, _)| *id).filter(is_on_page).collect();
        if ids.is_empty() {
            ids.extend(self.last_ended.filter(is_on_page).filter(is_recent));
        }
        ids.retain(|id| self.get(*id).is_some_and(Record::has_room_for_errors));
        for id in ids {
            let tool = self.open_call(id).and_then(|call| call.tool().cloned());
            self.amend(id, |record, secrets| {
                record.mask_for(tool.as_ref(), secrets);
                record.note_error(&secrets.hide(text), is_uncaught);
            });
        }
    }
}
