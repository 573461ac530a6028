use serde_json::json;

use super::*;
use crate::Finding;

pub(super) fn report(message: &str, line: u32, column: u32) -> Report {
    let finding = Finding {
        rule: crate::rules().find(|rule| rule.name == "untyped-parameter").unwrap(),
        severity: Severity::Note,
        message: message.to_owned(),
        tool: Some("pay".to_owned()),
        url: "https://shop.example/app.js".to_owned(),
        line: Some(line),
        column: Some(column),
        fix: "Mend it.".to_owned(),
        pages: Vec::new(),
    };
    Report { findings: vec![finding], pages: 1, tools: 1, ignored: 0 }
}

pub(super) fn sources(text: &str, path: Option<&str>) -> Sources {
    let source = Source { text: Some(text.to_owned()), path: path.map(PathBuf::from) };
    [("https://shop.example/app.js".to_owned(), source)].into()
}

#[test]
fn a_terminal_shows_the_place_the_reason_and_the_fix() {
    let shown =
        terminal(&report("Wrong.", 2, 11), &sources("\n\t/* 😀 */ register({\n", Some("./app.js")), false);
    let expected = r#"note[untyped-parameter]: pay: Wrong.
 --> app.js:2:11
  |
2 |   /* 😀 */ register({
  |            ^^^^^^^^
  |
  = why: A model may send "2" where the tool expects 2, and some models' APIs refuse such a schema.
  = fix: Mend it.

Checked 1 tool on 1 page: 1 note."#;
    assert_eq!(shown, expected);
}

#[test]
fn a_minified_line_is_clipped_and_page_text_stays_text() {
    let line = format!("{0}register(\x1b[2J\u{202e}{0}", "é;".repeat(50_000));
    for (line_number, column) in [(1, 100_001), (1, u32::MAX), (9, 1), (0, 0)] {
        let shown =
            terminal(&report("a\x1b[2J\nerror: b", line_number, column), &sources(&line, None), false);
        assert!(
            shown.len() < 1_000 && !shown.contains(['\x1b', '\u{202e}']) && !shown.contains("\nerror"),
            "{shown}"
        );
        assert_eq!(shown.contains("register("), column == 100_001);
    }
}

#[test]
fn no_text_can_start_a_workflow_command() {
    let shown = github(&report("50%\n::error::x", 2, 3), &sources("", Some("a,b:c.js")));
    let start = r"::notice title=untyped-parameter,file=a%2Cb%3Ac.js,line=2,col=3::pay: 50%25\u000a::error::x%0AWhy: ";
    assert!(shown.starts_with(start) && shown.lines().count() == 2, "{shown}");
}

#[test]
fn sarif_has_uris_and_no_links_of_the_page_s_making() {
    let log = sarif(&report("[a](b) {0}", 2, 3), &sources("", Some("my site/a.js")));
    let result = &log["runs"][0]["results"][0];
    assert_eq!(result["message"]["text"], r"pay: \[a\](b) {{0}} Mend it.");
    let place =
        json!({"artifactLocation": {"uri": "my%20site/a.js"}, "region": {"startLine": 2, "startColumn": 3}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}
