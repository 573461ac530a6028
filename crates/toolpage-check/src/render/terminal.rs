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

/// The part of `line` around a column, safe to print, and the range in it of the word at that column.
fn excerpt(line: &str, column: Option<u32>) -> (String, Range<usize>) {
    let start = match column {
        Some(column) if line.is_ascii() => (column as usize).saturating_sub(1).min(line.len()),
        Some(column) => {
            let mut units = 0;
            let reached = line.char_indices().find(|(_, c)| {
                units += c.len_utf16();
                units >= column as usize
            });
            reached.map_or(line.len(), |(at, _)| at)
        }
        None => line.len() - line.trim_start().len(),
    };
    let (before, after) = line.split_at(start);
    let is_short = line.len() <= BEFORE + AFTER;
    let from = before.char_indices().nth_back(BEFORE).filter(|_| !is_short).map_or(0, |(at, _)| at);
    let shown = |text: &str| visible(&text.replace('\t', "  ")).into_owned();
    let before = format!("{}{}", if from > 0 { "…" } else { "" }, shown(&before[from..]));
    let after = shown(&toolpage_core::text::clip(after, if is_short { line.len() } else { AFTER }));
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '<' | '.' | '?');
    let word = if column.is_some() { after.find(|c| !is_in_word(c)) } else { None }.unwrap_or(after.len());
    let span = before.len()..before.len() + word;
    (before + &after, span)
}

fn group<'a>(finding: &'a Finding, line: Option<&str>, is_first: bool, sources: &Sources) -> Group<'a> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let file = file_name(&finding.url, sources);
    let place: Element<'_> = match (finding.line, line) {
        (Some(number), Some(line)) => {
            let (text, span) = excerpt(line, finding.column);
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
    let (mut lines, mut explained) = (HashMap::<_, Vec<&str>>::new(), HashSet::new());
    let mut out = String::new();
    for finding in &report.findings {
        let lines = lines.entry(&finding.url).or_insert_with(|| {
            let text = sources.get(&finding.url).and_then(|source| source.text.as_deref());
            text.unwrap_or_default().lines().collect()
        });
        let line = finding.line.and_then(|number| lines.get((number as usize).checked_sub(1)?).copied());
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
