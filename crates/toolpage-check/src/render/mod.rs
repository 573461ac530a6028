//! A report for a terminal, for code scanning and for GitHub Actions. As JSON, it is [`crate::Report`] itself.

mod github;
#[cfg(test)]
mod properties;
mod sarif;
mod terminal;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::PathBuf;

use toolpage_core::text::{clip, counted, visible};

pub use github::github;
pub use sarif::sarif;
pub use terminal::terminal;

use crate::{Finding, Report, Severity};

const LONGEST_NAME: usize = 80;
const MOST_PAGES_NAMED: usize = 3;

/// The files that findings are in, by address. Any may be missing.
pub type Sources = HashMap<String, Source>;

/// What is known of a page, script or manifest.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// Its text.
    pub text: Option<String>,
    /// Its file, if it is local. Code hosts want it from the repository's root.
    pub path: Option<PathBuf>,
}

/// The local file at `url`, from the working folder if it is inside that, and with forward slashes.
fn local_path(url: &str, sources: &Sources) -> Option<String> {
    let path = sources.get(url)?.path.as_ref()?;
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The file at `url`, as a person would name it.
fn file_name(url: &str, sources: &Sources) -> String {
    visible(&local_path(url, sources).unwrap_or_else(|| clip(url, 200).into_owned())).into_owned()
}

/// The message on one line, after its tool's name.
fn headline(finding: &Finding) -> String {
    let tool = finding.tool.as_ref().map(|tool| format!("{}: ", clip(tool, LONGEST_NAME)));
    visible(&(tool.unwrap_or_default() + &finding.message)).into_owned()
}

/// Which pages have the fault, if there are several.
fn reach(finding: &Finding, sources: &Sources) -> Option<String> {
    let Finding { pages, .. } = finding;
    let named: Vec<_> = pages.iter().take(MOST_PAGES_NAMED).map(|page| file_name(page, sources)).collect();
    let more = if pages.len() > MOST_PAGES_NAMED { ", …" } else { "" };
    (pages.len() > 1).then(|| format!("{} pages: {}{more}", pages.len(), named.join(", ")))
}

/// The whole of a finding but for its place, for a reader who has nothing else.
fn paragraph(finding: &Finding, sources: &Sources) -> String {
    let reach = reach(finding, sources).map(|reach| format!("\nOn {reach}")).unwrap_or_default();
    format!("{}\nWhy: {}\nFix: {}{reach}", headline(finding), finding.rule.why, visible(&finding.fix))
}

fn summary(report: &Report) -> String {
    let counts = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
        let count = report.findings.iter().filter(|finding| finding.severity == severity).count();
        (count > 0).then(|| counted(count, severity.word()))
    });
    let found = counts.reduce(|all, count| format!("{all}, {count}")).unwrap_or("no findings".to_owned());
    let ignored = if report.ignored > 0 { format!(" ({} ignored)", report.ignored) } else { String::new() };
    format!(
        "Checked {} on {}: {found}{ignored}.",
        counted(report.tools, "tool"),
        counted(report.pages, "page")
    )
}
