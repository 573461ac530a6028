//! An evaluation's results, in the shape that `--report` writes and `--baseline` reads.

use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};
use toolpage_core::names::digest;

use super::{Comparison, Difference, Tally, Trial};
use crate::suite::{Case, Message, Node};

pub(super) const FORMAT: &str = "toolpage-eval";
/// It goes up when a reader of the last version would misread a report.
pub(super) const VERSION: u64 = 1;

/// What was asked for.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    /// The page or the tools file, as it was named.
    pub page: String,
    /// No tool ran: calls gave the suite's mock outputs.
    pub mocked: bool,
    /// The suite's file.
    pub suite: String,
    /// `PROVIDER:NAME`.
    pub model: String,
    /// Trials of each case.
    pub runs: usize,
    /// Answers allowed in a trial.
    pub max_steps: usize,
    /// The share of all trials that have to pass.
    pub threshold: f64,
}

/// All that is known so far.
#[derive(Debug, Clone, Serialize)]
pub struct Report {
    format: &'static str,
    version: u64,
    /// Every trial has ended.
    pub complete: bool,
    /// It is complete, and reaches the threshold with errors counted against it.
    pub passed: bool,
    /// What stopped it early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// When it started, in UTC.
    pub started: String,
    /// What was asked for.
    #[serde(flatten)]
    pub setting: Setting,
    /// All cases together.
    pub summary: Tally,
    /// How it stands against a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
    /// In the suite's order.
    pub cases: Vec<CaseReport>,
}

/// One case's results.
#[derive(Debug, Clone, Serialize)]
pub struct CaseReport {
    /// Its name.
    pub name: String,
    /// Of its messages and expected calls, to tell whether a baseline ran the same case.
    pub digest: String,
    /// The conversation that it starts from, as a suite writes it.
    pub messages: Vec<Value>,
    /// The calls that should follow, as a suite writes them.
    pub expected: Vec<Value>,
    /// Its trials, counted.
    pub summary: Tally,
    /// How it stands against a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Difference>,
    /// In the order of their runs.
    pub trials: Vec<Trial>,
}

/// A report's `started`, for a person.
pub(super) fn readable_time(time: &str) -> String {
    time.rsplit_once(':').map_or(time, |(minute, _)| minute).replace('T', " ") + " UTC"
}

fn message(message: &Message) -> Value {
    match message {
        Message::User(text) => json!({"role": "user", "type": "message", "content": text}),
        Message::Model(text) => json!({"role": "model", "type": "message", "content": text}),
        Message::Call { name, arguments } => {
            json!({"role": "model", "type": "functioncall", "name": name, "arguments": arguments})
        }
        Message::Response { name, value } => {
            json!({"role": "user", "type": "functionresponse", "name": name, "response": {"result": value}})
        }
    }
}

fn node(expected: &Node) -> Value {
    match expected {
        Node::Call(call) => json!(call),
        Node::Ordered(nodes) => json!({"ordered": nodes.iter().map(node).collect::<Value>()}),
        Node::Unordered(nodes) => json!({"unordered": nodes.iter().map(node).collect::<Value>()}),
    }
}

impl CaseReport {
    fn new(case: &Case) -> Self {
        let messages: Vec<_> = case.messages.iter().map(message).collect();
        let expected: Vec<_> = case.expected.iter().flatten().map(node).collect();
        let mut definition = json!([messages, expected]);
        definition.sort_all_objects();
        let (name, digest) = (case.name.clone(), digest(&definition.to_string(), 12));
        Self {
            name,
            digest,
            messages,
            expected,
            summary: Tally::default(),
            baseline: None,
            trials: Vec::new(),
        }
    }
}

impl Report {
    /// A report with no trials yet.
    pub fn new(setting: Setting, cases: &[Case]) -> Self {
        Self {
            format: FORMAT,
            version: VERSION,
            complete: false,
            passed: false,
            error: None,
            started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            setting,
            summary: Tally::default(),
            baseline: None,
            cases: cases.iter().map(CaseReport::new).collect(),
        }
    }

    /// How many trials it has once it is complete.
    pub fn planned(&self) -> usize {
        self.cases.len() * self.setting.runs
    }

    /// Adds a trial of the case at this index.
    pub fn add(&mut self, case: usize, trial: Trial) {
        let case = &mut self.cases[case];
        case.summary.add(&trial);
        self.summary.add(&trial);
        case.trials.insert(case.trials.partition_point(|earlier| earlier.run < trial.run), trial);
        self.complete = self.summary.trials() == self.planned();
        // The margin is for a threshold such as 70%, which no float holds exactly.
        let share = self.summary.passed as f64 / self.planned() as f64 + 1e-12;
        self.passed = self.complete && share >= self.setting.threshold;
    }

    /// One sentence on whether it reaches the threshold.
    pub fn verdict(&self) -> String {
        let (Tally { passed, .. }, planned) = (self.summary, self.planned());
        let threshold = (self.setting.threshold * 1e4).round() / 100.0;
        match (self.complete, self.passed) {
            (false, _) => format!("Incomplete: {} of {planned} trials ended.", self.summary.trials()),
            (true, true) => {
                format!("{passed} of {planned} passed, which meets the threshold of {threshold}%.")
            }
            (true, false) => {
                format!("{passed} of {planned} passed, which is below the threshold of {threshold}%.")
            }
        }
    }
}
