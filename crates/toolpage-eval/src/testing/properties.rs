use proptest::prelude::*;
use toolpage_core::text::visible;
use toolpage_testing::{awkward_text, seeded};

use super::*;

/// What XML 1.0 allows in a document.
fn is_xml(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_text_stays_text_in_junit(start in awkward_text(), end in "(]]>|</failure>|\u{ffff}|&#0;)?") {
        let text = start + &end;
        let step = StepReport { status: Status::Failed, error: Some(text.clone()), ..StepReport::named(&text) };
        let case = Case { name: text.clone(), line: 1, messages: Vec::new(), expected: None };
        let cases = vec![CaseReport::of_steps(&case, vec![step], Duration::ZERO)];
        let suites = vec![SuiteReport { file: text.clone(), cases }];
        let report = Report { page: text.clone(), totals: Totals::default(), interrupted: false, suites, snapshot: None };
        let xml = report.junit().unwrap();
        prop_assert!(xml.chars().all(is_xml) && !xml.contains("]]>"), "{xml}");
        let read = quick_junit::Report::deserialize_from_str(&xml).unwrap();
        prop_assert_eq!((read.tests, read.failures), (1, 1));
        let name = read.test_suites[0].test_cases[0].name.as_str();
        prop_assert_eq!(name, visible(&text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"));
    }
}
