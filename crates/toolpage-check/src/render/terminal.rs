//! Findings for a person, each with its line of source.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use toolpage_core::text::visible;

use super::{Sources, file_name, headline, reach, summary};
use crate::{Finding, Report, Severity};

/// The characters shown before and after the place, since a minified script is one long line.
const BEFORE: usize = 30;
const AFTER: usize = 80;

/// A file's lines. It remembers the last place asked for, so that the findings of a minified script take one pass.
struct Lines<'a> {
    all: Vec<&'a str>,
    line: u32,
    units: usize,
    bytes: usize,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self { all: text.lines().collect(), line: 0, units: 0, bytes: 0 }
    }

    /// A line, and the offset in it of a column or else of its first word.
    fn at(&mut self, number: u32, column: Option<u32>) -> Option<(&'a str, usize)> {
        let line = *self.all.get((number as usize).checked_sub(1)?)?;
        let Some(column) = column else { return Some((line, line.len() - line.trim_start().len())) };
        let wanted = (column as usize).saturating_sub(1);
        if self.line != number || self.units > wanted {
            (self.line, self.units, self.bytes) = (number, 0, 0);
        }
        for c in line[self.bytes..].chars() {
            if self.units + c.len_utf16() > wanted {
                break;
            }
            self.units += c.len_utf16();
            self.bytes += c.len_utf8();
        }
        Some((line, self.bytes))
    }
}

/// The part of `line` around `start`, safe to print, and the range to mark in it.
fn excerpt(line: &str, start: usize, marks_one_word: bool) -> (String, Range<usize>) {
    let (before, after) = line.split_at(start);
    let is_short = line.len() <= BEFORE + AFTER;
    let from = before.char_indices().nth_back(BEFORE).filter(|_| !is_short).map_or(0, |(at, _)| at);
    let shown = |text: &str| visible(&text.replace('\t', "  ")).into_owned();
    let before = format!("{}{}", if from > 0 { "…" } else { "" }, shown(&before[from..]));
    let after = shown(&toolpage_core::text::clip(after, if is_short { line.len() } else { AFTER }));
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '<' | '.' | '?');
    let word = if marks_one_word { after.find(|c| !is_in_word(c)) } else { None }.unwrap_or(after.len());
    let span = before.len()..before.len() + word;
    (before + &after, span)
}

fn group<'a>(
    finding: &'a Finding,
    line: Option<(&str, usize)>,
    is_first: bool,
    sources: &Sources,
) -> Group<'a> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let file = file_name(&finding.url, sources);
    let place: Element<'_> = match (finding.line, line) {
        (Some(number), Some((line, start))) => {
            let (text, span) = excerpt(line, start, finding.column.is_some());
            let snippet = Snippet::source(text).path(file).line_start(number as usize);
            snippet.annotation(AnnotationKind::Primary.span(span)).into()
        }
        (Some(number), None) => Origin::path(file).line(number as usize).char_column(1).into(),
        (None, _) => Origin::path(file).into(),
    };
    let remarks = [
        ("on", reach(finding, sources)),
        ("why", is_first.then(|| finding.rule.why.to_owned())),
        ("fix", Some(visible(&finding.fix).into_owned())),
    ];
    let remarks =
        remarks.into_iter().filter_map(|(name, text)| Some(Level::HELP.with_name(name).message(text?)));
    let title = level.primary_title(headline(finding)).id(finding.rule.name);
    title.element(place).elements(remarks)
}

/// The renderer counts the column, at the end of its second line, within the excerpt.
fn with_column(rendered: &str, column: u32) -> Option<String> {
    let (end, _) = rendered.match_indices('\n').nth(1)?;
    let start = rendered[..end].rfind(':')?;
    Some(format!("{}:{column}{}", &rendered[..start], &rendered[end..]))
}

/// Every finding, and a line that counts them. Why a rule matters is said with its first finding.
pub fn terminal(report: &Report, sources: &Sources, is_styled: bool) -> String {
    let renderer = if is_styled { Renderer::styled() } else { Renderer::plain() };
    let (mut lines, mut explained) = (HashMap::new(), HashSet::new());
    let mut out = String::new();
    for finding in &report.findings {
        let lines = lines.entry(&finding.url).or_insert_with(|| {
            let text = sources.get(&finding.url).and_then(|source| source.text.as_deref());
            Lines::new(text.unwrap_or_default())
        });
        let line = finding.line.and_then(|number| lines.at(number, finding.column));
        let rendered = renderer.render(&[group(finding, line, explained.insert(finding.rule.name), sources)]);
        out += &finding
            .line
            .and(finding.column)
            .and_then(|column| with_column(&rendered, column))
            .unwrap_or(rendered);
        out += "\n\n";
    }
    out + &summary(report)
}
