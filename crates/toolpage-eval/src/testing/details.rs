//! A case's calls in words, for the terminal and for JUnit.

use toolpage_core::text::{clip, visible};

use super::{CaseReport, Status, StepReport};
use crate::matching::Mismatch;

const LONGEST_SHOWN_INPUT: usize = 300;

impl CaseReport {
    /// For a person: every step of a failed case, and otherwise those with notes. No line has a line break.
    pub fn details(&self) -> Vec<String> {
        let is_shown = |step: &&StepReport| self.status == Status::Failed || !step.notes.is_empty();
        let reason = self.reason.clone().filter(|_| self.steps.is_empty());
        let lines = reason.into_iter().chain(self.steps.iter().filter(is_shown).flat_map(StepReport::lines));
        lines.map(|line| visible(&line.replace('\n', "\\n")).into_owned()).collect()
    }
}

impl StepReport {
    fn lines(&self) -> Vec<String> {
        let word = match self.status {
            Status::Failed => "failed ",
            _ if self.replayed => "earlier",
            Status::Passed => "passed ",
            Status::Skipped => "not run",
        };
        let input = self.input.as_ref().map(|input| format!(" {input}")).unwrap_or_default();
        let mut lines = vec![format!("{word}  {}{}", self.tool, clip(&input, LONGEST_SHOWN_INPUT))];
        let differences = self.mismatches.iter().flat_map(|Mismatch { place, expected, actual }| {
            [place.clone(), format!("  expected: {expected}"), format!("  actual:   {actual}")]
        });
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        lines.extend(
            self.error.iter().cloned().chain(differences).chain(notes).map(|line| format!("         {line}")),
        );
        lines
    }
}
