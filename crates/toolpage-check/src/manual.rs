//! The rules' own documentation, as the pages of `docs/rules/`.

use crate::{Basis, GROUPS, Rule};

const OTHER_LINTERS: &str = include_str!("other-linters.md");

/// Its severity with no config, or "off".
pub fn default_level(rule: &Rule) -> &'static str {
    rule.default_severity().map_or("off", |severity| severity.word())
}

fn example(code: &str) -> String {
    let language = match code.chars().next() {
        Some('<') => "html",
        _ if code.starts_with("HTTP/") => "http",
        _ => "js",
    };
    format!("```{language}\n{}\n```", code.trim_end())
}

/// A rule's page, in Markdown.
pub fn page(rule: &Rule) -> String {
    let Rule { name, what, why, fix, .. } = rule;
    let basis = match rule.basis {
        Basis::Fact => "",
        Basis::Heuristic => " It is a heuristic.",
        Basis::Taste => " Select it, or give it a severity, to turn it on.",
    };
    let (level, bad, good) = (default_level(rule), example(rule.bad), example(rule.good));
    format!(
        "# {name}\n\n{what}\n\nDefault: {level}.{basis}\n\n## Why it matters\n\n{why}\n\n## Fix\n\n{fix}\n\n\
         Reported:\n\n{bad}\n\nNot reported:\n\n{good}\n"
    )
}

/// The list of all rules, in Markdown.
pub fn index() -> String {
    let mut text = "# Rules\n\nThe rules of [`toolpage check`](../check.md). Those marked * are heuristics, which are never \
        errors by default.\nThese pages are made from the rules: `UPDATE=1 cargo test --workspace manual` rewrites them.\n"
        .to_owned();
    for group in GROUPS {
        text += &format!("\n## {}\n\n| Rule | Default | Finds |\n| --- | --- | --- |\n", group.title);
        for rule in group.rules {
            let (name, mark) = (rule.name, if rule.basis == Basis::Heuristic { "*" } else { "" });
            text +=
                &format!("| [{name}]({name}.md) | {}{mark} | {} |\n", default_level(rule), rule.summary());
        }
    }
    text + "\n" + OTHER_LINTERS
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::{Severity, rules};

    #[test]
    fn the_committed_pages_are_fresh() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/rules");
        let mut pages: BTreeMap<_, _> =
            rules().map(|rule| (format!("{}.md", rule.name), page(rule))).collect();
        assert_eq!(pages.len(), rules().count(), "two rules have one name");
        pages.insert("README.md".to_owned(), index());
        if std::env::var_os("UPDATE").is_some() {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir_all(&folder).unwrap();
            pages.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
        }
        let committed = fs::read_dir(&folder).unwrap().map(Result::unwrap).map(|file| {
            let text = fs::read_to_string(file.path()).unwrap().replace("\r\n", "\n");
            (file.file_name().into_string().unwrap(), text)
        });
        assert!(pages == committed.collect(), "run `UPDATE=1 cargo test --workspace manual`");
    }

    #[test]
    fn every_rule_is_well_formed() {
        for rule in rules() {
            let Rule { name, what, why, fix, bad, good, .. } = rule;
            assert!(
                name.split('-').all(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase()))
            );
            assert!([what, why, fix].iter().all(|text| text.ends_with('.')) && bad != good, "{name}");
            assert!(rule.basis == Basis::Fact || rule.severity != Severity::Error, "{name} is not certain");
        }
    }

    #[test]
    fn other_linters_are_mapped_to_rules_that_exist() {
        for link in OTHER_LINTERS.split("](").skip(1).filter_map(|rest| rest.split_once(".md)")) {
            assert!(link.0.contains('/') || rules().any(|rule| rule.name == link.0), "{}", link.0);
        }
    }
}
