//! SARIF 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use toolpage_core::text::visible;
use url::Url;

use super::{Sources, headline, local_path};
use crate::{Finding, Report, Rule, manual};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.what},
        "help": {"text": format!("{} {}", rule.why, rule.fix), "markdown": manual::page(rule)},
        "defaultConfiguration": {"level": rule.severity, "enabled": rule.default_severity().is_some()},
    })
}

fn uri(url: &str, sources: &Sources) -> String {
    let Some(path) = local_path(url, sources) else { return url.to_owned() };
    Url::from_file_path(&path).map_or_else(|()| utf8_percent_encode(&path, IN_PATH).to_string(), String::from)
}

fn result(finding: &Finding, sources: &Sources) -> Value {
    let mut place = json!({"artifactLocation": {"uri": uri(&finding.url, sources)}});
    if let Some(line) = finding.line {
        place["region"] = json!({"startLine": line, "startColumn": finding.column.unwrap_or(1)});
    }
    // In a message, brackets make a link and braces a placeholder.
    let text = format!("{} {}", headline(finding), visible(&finding.fix)).replace('\\', "\\\\");
    let text = text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    json!({
        "ruleId": finding.rule.name,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
        "properties": {"tool": finding.tool, "pageCount": finding.pages.len()},
    })
}

/// A log of one run.
pub fn sarif(report: &Report, sources: &Sources) -> Value {
    let rules: Vec<_> = crate::rules().map(descriptor).collect();
    let results: Vec<_> = report.findings.iter().map(|finding| result(finding, sources)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "toolpage", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    })
}
