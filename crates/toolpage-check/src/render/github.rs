//! Workflow commands, which GitHub Actions shows as annotations.

use super::{Sources, file_name, local_path, paragraph, summary};
use crate::{Finding, Report, Severity};

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

fn annotation(finding: &Finding, sources: &Sources) -> String {
    let command = if finding.severity == Severity::Note { "notice" } else { finding.severity.word() };
    let mut properties = format!("title={}", finding.rule.name);
    let mut text = paragraph(finding, sources);
    let file = file_name(&finding.url, sources);
    if local_path(&finding.url, sources).is_some() {
        properties += &format!(",file={}", property(&file));
        properties.extend(finding.line.map(|line| format!(",line={line}")));
        properties.extend(finding.line.and(finding.column).map(|column| format!(",col={column}")));
    } else {
        text += &format!("\nIn {file}");
        text.extend(finding.line.map(|line| format!(", line {line}")));
    }
    format!("::{command} {properties}::{}\n", data(&text))
}

/// A line for each finding, and one that counts them.
pub fn github(report: &Report, sources: &Sources) -> String {
    report.findings.iter().map(|finding| annotation(finding, sources)).collect::<String>() + &summary(report)
}
