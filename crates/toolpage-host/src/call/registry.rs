//! A host's calls by id: those that run, and the last few that ended.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use toolpage_core::limits;

use super::Call;
use crate::log::Log;
use crate::{Watcher, lock};

pub(crate) struct Calls {
    pub log: Option<Arc<Log>>,
    pub watcher: Option<Arc<dyn Watcher>>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    started: u64,
    running: HashMap<String, (u64, Call)>,
    /// Each with the size of its result.
    ended: VecDeque<(Call, usize)>,
    ended_bytes: usize,
}

impl Calls {
    pub fn new(log: Option<Arc<Log>>, watcher: Option<Arc<dyn Watcher>>) -> Arc<Self> {
        Arc::new(Self { log, watcher, known: Mutex::default() })
    }

    /// Gives the call a number, unless too many are in flight.
    pub fn admit(&self, call: &Call) -> Option<u64> {
        let mut known = lock(&self.known);
        (known.running.len() < limits::CALLS_IN_FLIGHT).then(|| {
            known.started += 1;
            let number = known.started;
            known.running.insert(call.id().to_owned(), (number, call.clone()));
            number
        })
    }

    pub fn retire(&self, call: &Call, bytes: usize) {
        let mut known = lock(&self.known);
        known.running.remove(call.id());
        // It must not push out a result that the page's caller has yet to collect.
        if call.0.is_aside {
            return;
        }
        known.ended.push_back((call.clone(), bytes));
        known.ended_bytes += bytes;
        while known.ended.len() > limits::KEPT_RESULTS || known.ended_bytes > limits::KEPT_RESULT_BYTES {
            // A result that was too long to read at once, or that waited for a person, outlasts the ordinary ones.
            let older = known.ended.len().saturating_sub(1);
            let ordinary = known.ended.iter().take(older / 2).position(|(call, _)| !call.is_kept());
            let position =
                if known.ended_bytes > limits::KEPT_RESULT_BYTES { 0 } else { ordinary.unwrap_or(0) };
            known.ended_bytes -= known.ended.remove(position).map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn find(&self, id: &str) -> Option<Call> {
        let known = lock(&self.known);
        let running = known.running.get(id).map(|(_, call)| call);
        running.or_else(|| known.ended.iter().map(|(call, _)| call).find(|call| call.id() == id)).cloned()
    }

    pub fn find_running(&self, is_it: impl Fn(&Call) -> bool) -> Option<Call> {
        lock(&self.known).running.values().map(|(_, call)| call).find(|call| is_it(call)).cloned()
    }

    /// Oldest first.
    pub fn running(&self) -> Vec<Call> {
        let mut running: Vec<_> = lock(&self.known).running.values().cloned().collect();
        running.sort_by_key(|(number, _)| *number);
        running.into_iter().map(|(_, call)| call).collect()
    }
}
