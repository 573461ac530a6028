//! What a rule is.

use serde::Serialize;
use toolpage_core::Tool;

use crate::Findings;
use crate::evidence::{Evidence, PageEvidence, Registered};

/// One rule, with its page of the manual. The text is Markdown.
#[derive(Debug)]
pub struct Rule {
    /// In kebab-case, and never changed: configs and reports hold it.
    pub name: &'static str,
    /// Unless configured.
    pub severity: Severity,
    /// How far its findings can be trusted.
    pub basis: Basis,
    /// What it looks at.
    pub check: Check,
    /// What it finds. The first sentence stands for the rule in lists.
    pub what: &'static str,
    /// Why that matters, in a sentence or two. A terminal shows it with the finding.
    pub why: &'static str,
    /// What to do, likewise.
    pub fix: &'static str,
    /// HTML, JSON or JavaScript that it reports.
    pub bad: &'static str,
    /// The same, put right.
    pub good: &'static str,
}

/// How bad a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A suggestion.
    Note,
    /// A likely fault.
    Warning,
    /// It is certainly broken.
    Error,
}

/// What a rule's findings rest on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Something seen or counted.
    Fact,
    /// A guess, such as from wording. It is never an error by default.
    Heuristic,
    /// A preference. The rule is off until it is selected or given a severity.
    Taste,
}

/// A rule's check, by what it looks at.
#[derive(Debug, Clone, Copy)]
pub enum Check {
    /// Each distinct definition, once. Findings are about that tool, at its place.
    Tool(fn(&Tool, &mut Findings<'_>)),
    /// The tools of a page together, once for all pages that have the same ones.
    Toolset(fn(&[Registered], &mut Findings<'_>)),
    /// Each page. Findings are at that page unless they say otherwise.
    Page(fn(&PageEvidence, &mut Findings<'_>)),
    /// Everything, once. Findings are at the first page unless they say otherwise.
    Site(fn(&Evidence, &mut Findings<'_>)),
}

impl Severity {
    /// As configs and reports write it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Rule {
    /// Its severity with no config, or `None` if it is off.
    pub fn default_severity(&self) -> Option<Severity> {
        (self.basis != Basis::Taste).then_some(self.severity)
    }

    /// The first sentence of [`Rule::what`].
    pub fn summary(&self) -> &'static str {
        self.what.find(". ").map_or(self.what, |end| &self.what[..=end])
    }
}
