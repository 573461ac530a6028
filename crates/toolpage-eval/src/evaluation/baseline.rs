//! An earlier report, and which of its cases are today's.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toolpage_core::limits;

use super::report::{FORMAT, VERSION};
use super::{Change, Comparison, Difference, Report, Tally};

const LARGEST: usize = 512 << 20;
/// The most runs of one case. It bounds the work of comparing.
pub const MOST_RUNS: usize = 10_000;

/// What is needed of an earlier report.
#[derive(Debug, Deserialize)]
pub struct Baseline {
    model: String,
    started: String,
    complete: bool,
    cases: Vec<EarlierCase>,
}

#[derive(Debug, Deserialize)]
struct EarlierCase {
    name: String,
    digest: String,
    summary: Counts,
}

#[derive(Debug, Deserialize)]
struct Counts {
    passed: usize,
    failed: usize,
}

/// Why a file is no baseline.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be a baseline: {problem}. `toolpage eval --report FILE` writes one.", path.display())]
pub struct BaselineError {
    path: PathBuf,
    problem: String,
}

impl Baseline {
    /// Reads a report.
    pub fn load(path: &Path) -> Result<Self, BaselineError> {
        let mut bytes = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|file| file.take(LARGEST as u64 + 1).read_to_end(&mut bytes));
        let baseline = match read {
            Ok(size) if size > LARGEST => Err(format!("it is over the limit of {}", limits::size(LARGEST))),
            Ok(_) => Self::parse(&encoding_rs::UTF_8.decode(&bytes).0),
            Err(error) => Err(error.to_string()),
        };
        baseline.map_err(|problem| BaselineError { path: path.to_owned(), problem })
    }

    fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u64,
        }
        let header = serde_json::from_str::<Header>(text).ok().filter(|header| header.format == FORMAT);
        let Header { version, .. } = header.ok_or("it is not a report of `toolpage eval`")?;
        if version != VERSION {
            return Err(format!("its format has version {version}, and this Toolpage reads {VERSION}"));
        }
        let baseline: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let is_possible = |case: &EarlierCase| case.summary.passed.max(case.summary.failed) <= MOST_RUNS;
        if baseline.cases.iter().all(is_possible) {
            Ok(baseline)
        } else {
            Err("its counts are impossible".to_owned())
        }
    }

    /// Notes in `report` how it and each of its cases stand.
    pub fn compare(&self, report: &mut Report) {
        let names: HashSet<_> = self.cases.iter().map(|case| &*case.name).collect();
        let counts =
            self.cases.iter().map(|it| ((&*it.name, &*it.digest), [it.summary.passed, it.summary.failed]));
        let counts: HashMap<_, _> = counts.collect();
        let (mut all_before, mut all_after) = ([0, 0], [0, 0]);
        for case in &mut report.cases {
            let Tally { passed, failed, .. } = case.summary;
            let before = counts.get(&(&*case.name, &*case.digest)).copied();
            let mut difference = Difference::between(before.unwrap_or_default(), [passed, failed]);
            if before.is_none() {
                difference.change = if names.contains(&*case.name) { Change::Edited } else { Change::New };
            } else if difference.p.is_some() {
                all_before = [0, 1].map(|side| all_before[side] + difference.before[side]);
                all_after = [0, 1].map(|side| all_after[side] + difference.after[side]);
            }
            case.baseline = Some(difference);
        }
        let now: HashSet<_> = report.cases.iter().map(|case| &case.name).collect();
        report.baseline = Some(Comparison {
            model: self.model.clone(),
            started: self.started.clone(),
            complete: self.complete,
            overall: Difference::between(all_before, all_after),
            missing: self
                .cases
                .iter()
                .map(|case| &case.name)
                .filter(|name| !now.contains(name))
                .cloned()
                .collect(),
        });
    }
}
