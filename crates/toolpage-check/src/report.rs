//! The findings of a run, in which a fault that many pages share is one finding.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use crate::evidence::Place;
use crate::{Draft, Finding, Ignore, Rule, Severity};

/// What a run found, in the shape that `check --json` prints.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The worst first, and then by place.
    pub findings: Vec<Finding>,
    /// How many pages were checked.
    pub pages: usize,
    /// How many distinct tools they have.
    pub tools: usize,
    /// How many findings the config's `ignore` entries hid.
    pub ignored: usize,
}

impl Report {
    /// Whether any finding is at least this bad.
    pub fn has(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity >= severity)
    }

    pub(crate) fn sort(&mut self) {
        fn key(finding: &Finding) -> impl Ord {
            let Finding { severity, url, line, column, tool, rule, .. } = finding;
            (Reverse(severity), url, line, column, tool, rule.name)
        }
        self.findings.sort_by(|a, b| key(a).cmp(&key(b)));
    }
}

/// A message, its tool, and its file unless that is the page: markup and inline scripts repeat from a template.
type Fault = (String, Option<String>, Option<String>);

/// The findings of one fault. There are several where one page has it at several places.
#[derive(Default)]
struct Occurrences {
    findings: Vec<usize>,
    latest_page: String,
    places_on_it: HashMap<(Option<u32>, Option<u32>), usize>,
}

/// Gathers one rule's findings.
pub(crate) struct Tally<'a> {
    rule: &'static Rule,
    severity: Severity,
    ignores: &'a [Ignore],
    findings: Vec<Finding>,
    faults: HashMap<Fault, Occurrences>,
}

impl<'a> Tally<'a> {
    pub fn new(rule: &'static Rule, severity: Severity, ignores: &'a [Ignore]) -> Self {
        Self { rule, severity, ignores, findings: Vec::new(), faults: HashMap::new() }
    }

    pub fn add(&mut self, draft: &Draft, page: &str, place: Option<&Place>) {
        let url = place.map(|place| &*place.url).filter(|url| !url.is_empty()).unwrap_or(page);
        let (line, column) = place.map_or((None, None), |place| (place.line, place.column));
        let fault = (draft.message.clone(), draft.tool.clone(), (url != page).then(|| url.to_owned()));
        let seen = self.faults.entry(fault).or_default();
        if self.ignores.iter().any(|ignore| ignore.covers(self.rule, draft.tool.as_deref(), [page, url])) {
            return;
        }
        if seen.latest_page != page {
            seen.places_on_it.clear();
            page.clone_into(&mut seen.latest_page);
        }
        let next = seen.places_on_it.len();
        let nth = *seen.places_on_it.entry((line, column)).or_insert(next);
        if nth == seen.findings.len() {
            seen.findings.push(self.findings.len());
            self.findings.push(Finding {
                rule: self.rule,
                severity: self.severity,
                message: draft.message.clone(),
                tool: draft.tool.clone(),
                url: url.to_owned(),
                line,
                column,
                fix: draft.fix.clone().unwrap_or_else(|| self.rule.fix.to_owned()),
                pages: Vec::new(),
            });
        }
        self.findings[seen.findings[nth]].pages.push(page.to_owned());
    }

    pub fn add_to(mut self, report: &mut Report) {
        for finding in &mut self.findings {
            finding.pages.sort_unstable();
            finding.pages.dedup();
        }
        report.ignored += self.faults.values().filter(|seen| seen.findings.is_empty()).count();
        report.findings.append(&mut self.findings);
    }
}
