use html5gum::{Token, Tokenizer};
use proptest::prelude::*;
use serde_json::json;
use toolpage_core::Outcome;
use toolpage_testing::{awkward_text, seeded};

use super::page;
use crate::evaluation::{CallRecord, Check, Grade, Report, Setting, Step, Trial};
use crate::suite::{Case, Message};

/// A report that has `text` wherever a suite, a page or a model has a say.
fn report_of(text: &str) -> Report {
    let text = || text.to_owned();
    let setting = Setting {
        page: text(),
        mocked: false,
        suite: text(),
        model: text(),
        runs: 1,
        max_steps: 1,
        threshold: 1.0,
    };
    let messages =
        vec![Message::User(text()), Message::Call { name: text(), arguments: json!({text(): text()}) }];
    let mut report = Report::new(setting, &[Case { name: text(), line: 1, messages, expected: None }]);
    let call = CallRecord {
        tool: text(),
        arguments: json!([text()]),
        outcome: Outcome::Failed,
        result: json!(text()),
    };
    let step = Step {
        added: vec![text()],
        removed: vec![text()],
        text: text(),
        calls: vec![call],
        ..Step::default()
    };
    let expected = Some(json!({"functionName": text(), "result": text()}));
    let checks = vec![Check { expected, call: Some(0), problems: vec![text()] }];
    report.add(
        0,
        Trial { run: 1, grade: Grade::Fail, reason: Some(text()), millis: 0, checks, steps: vec![step; 2] },
    );
    report.error = Some(text());
    report
}

/// The page without its text and the values of its attributes.
fn skeleton(text: &str) -> Vec<String> {
    let html = page(&report_of(text));
    let markup = |token| match token {
        Token::StartTag(tag) => Some(format!("{:?} {:?}", tag.name, Vec::from_iter(tag.attributes.keys()))),
        Token::EndTag(tag) => Some(format!("/{:?}", tag.name)),
        Token::Comment(_) => Some("comment".to_owned()),
        _ => None,
    };
    Tokenizer::new(&html).flatten().filter_map(markup).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_text_adds_markup(start in awkward_text(), markup in r#"<b>|</pre>|" a="|<!--"#, end in awkward_text()) {
        prop_assert_eq!(skeleton(&format!("{start}{markup}{end}")), skeleton("plain"));
    }
}
