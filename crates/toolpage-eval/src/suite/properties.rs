use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use toolpage_testing::{awkward_text, damaged, json, seeded};

use super::tests::parse;
use super::*;

fn cases() -> impl Strategy<Value = Vec<Value>> {
    let call = (awkward_text(), json())
        .prop_map(|(name, value)| json!({"functionName": name, "result": {"$eq": value}, "optional": true}));
    let case = (awkward_text(), vec(call, 0..3)).prop_map(
        |(text, calls)| json!({"messages": [{"content": text}], "expectedCall": [{"unordered": calls}]}),
    );
    vec(case, 1..3)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_suite_reads_the_same_however_it_was_saved(cases in cases(), has_crlf: bool, is_utf16: bool) {
        let text = format!("{:#}", json!(cases)).replace('\n', if has_crlf { "\r\n" } else { "\n" });
        let utf16 = || format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let suite = parse(&if is_utf16 { utf16() } else { text.clone().into_bytes() }).unwrap();
        let starts = (1..).zip(text.lines()).filter(|(_, line)| *line == "  {").map(|(number, _)| number);
        prop_assert_eq!(Vec::from_iter(suite.cases.iter().map(|case| case.line)), Vec::from_iter(starts));
        for (case, written) in suite.cases.iter().zip(&cases) {
            let said = written["messages"][0]["content"].as_str().unwrap();
            prop_assert_eq!(&case.messages, &[Message::User(said.to_owned())]);
            prop_assert_eq!(&json!(case.calls()), &written["expectedCall"][0]["unordered"]);
        }
    }

    #[test]
    fn a_damaged_suite_keeps_every_case_or_is_refused_at_one_of_its_lines(
        bytes in damaged(cases().prop_map(|cases| format!("{:#}", json!(cases)).into_bytes())),
    ) {
        let lines = 1..=bytes.split(|byte| *byte == b'\n').count();
        match (parse(&bytes), serde_json::from_slice::<Vec<Value>>(&bytes)) {
            (Ok(suite), Ok(items)) => prop_assert_eq!(suite.cases.len(), items.len()),
            (Ok(suite), Err(_)) => prop_assert!(!suite.cases.is_empty()),
            (Err(error), _) => prop_assert!(error.line.is_some_and(|line| lines.contains(&line)), "{error}"),
        }
    }
}
