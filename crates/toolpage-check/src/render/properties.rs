use proptest::prelude::*;
use toolpage_core::text::is_steering;
use toolpage_testing::{awkward_text, seeded};

use super::tests::{report, sources};
use super::*;

/// A finding that has `text` wherever a page has a say.
fn report_of(text: &str, line: u32, column: u32) -> Report {
    let mut report = report(text, line, column);
    let finding = &mut report.findings[0];
    (finding.tool, finding.fix, finding.pages) =
        (Some(text.to_owned()), text.to_owned(), vec![text.to_owned(); 2]);
    report
}

/// A SARIF message as a viewer shows it, unless it has a link or a placeholder.
fn plain_sarif(message: &str) -> Option<String> {
    let (mut plain, mut chars) = (String::new(), message.chars());
    while let Some(c) = chars.next() {
        plain.push(match c {
            '\\' => chars.next()?,
            '{' | '}' => chars.next().filter(|next| *next == c)?,
            '[' | ']' => return None,
            c => c,
        });
    }
    Some(plain)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_finding_is_one_workflow_command(text in awkward_text(), path in awkward_text()) {
        let (report, sources) = (report_of(&text, 1, 1), sources("", Some(&path)));
        let shown = github(&report, &sources);
        prop_assert_eq!(shown.split(['\n', '\r']).count(), 2);
        let (properties, message) = shown.lines().next().unwrap()[2..].split_once("::").unwrap();
        let names: Vec<_> = properties.split(',').map(|each| each.split('=').next().unwrap()).collect();
        prop_assert_eq!(names, ["notice title", "file", "line", "col"]);
        let message = percent_encoding::percent_decode_str(message).decode_utf8().unwrap();
        prop_assert_eq!(message, paragraph(&report.findings[0], &sources));
    }

    #[test]
    fn a_terminal_is_steered_by_no_text(text in awkward_text(), source in awkward_text(), line in 0..3_u32, column in 0..30_u32) {
        let shown = terminal(&report_of(&text, line, column), &sources(&source, Some(&text)), false);
        prop_assert!(!shown.contains(|c| c != '\n' && is_steering(c)), "{shown:?}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn sarif_shows_text_as_it_is(text in awkward_text(), path in awkward_text()) {
        let report = report_of(&text, 1, 1);
        let log = sarif(&report, &sources("", Some(&path)));
        let result = &log["runs"][0]["results"][0];
        let expected = format!("{} {}", headline(&report.findings[0]), visible(&text));
        prop_assert_eq!(plain_sarif(result["message"]["text"].as_str().unwrap()), Some(expected));
        let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
        prop_assert!(uri.bytes().all(|byte| byte.is_ascii_graphic() && !b"#?<>\"".contains(&byte)), "{uri}");
    }
}
