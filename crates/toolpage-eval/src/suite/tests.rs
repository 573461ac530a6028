use serde_json::json;

use super::*;

pub(super) fn parse(bytes: &[u8]) -> Result<Suite, LoadError> {
    cases::read(&Document::parse(Path::new("evals.json"), bytes)?)
}

#[track_caller]
fn check(text: &str, refusal: &str) {
    let error = parse(text.as_bytes()).unwrap_err().to_string();
    assert!(error.starts_with(refusal), "{error}");
}

fn with_call(call: &str) -> String {
    format!("[{{}},\n{{\"name\": \"Second\",\n\"expectedCall\": [{{\"functionName\": \"f\",\n{call}}}]}}]")
}

#[test]
fn byte_order_marks_and_line_endings_make_no_difference() {
    let text = "\u{feff}[\r\n{\"name\": \"Café 🍄\"},\r\n\r\n{\"messages\": [{\"content\": \" Hi \"}]}, {}]";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let cases = parse(&bytes).unwrap().cases;
        let found: Vec<_> = cases.iter().map(|case| (&*case.name, case.line)).collect();
        assert_eq!(found, [("Café 🍄", 2), ("Hi", 4), ("Test 3", 4)]);
    }
}

#[test]
fn a_fault_names_its_file_line_and_case() {
    for (call, problem) in [
        (r#""result": [{"$contians": "x"}]"#, r#""$contians" is not an operator. Did you mean $contains?"#),
        (r#""result": {"$regex": "x"}"#, r#""$regex" is not an operator. Did you mean $pattern?"#),
        (r#""result": {"$pattern": "("}"#, r#"$pattern "(" is not a JavaScript regular expression"#),
        (r#""result": {"$pattern": "(?x)a"}"#, r#"$pattern "(?x)a" has flags that JavaScript refuses"#),
        (r#""result": {"$type": "integer"}"#, "$type is one of string, number,"),
        (r#""result": {"$gt": "5"}"#, "$gt takes a number."),
        (r#""args": {}"#, r#"an expected call has no key "args". Did you mean arguments?"#),
        (r#""reslut": 1"#, r#"an expected call has no key "reslut". Did you mean result?"#),
        (r#""arguments": [1]"#, "arguments has to be an object"),
    ] {
        check(&with_call(call), &format!("evals.json:4: case \"Second\": {problem}"));
    }
    check("[\n{},]", "evals.json:2: it is not JSON");
    check("[]", "evals.json:1: it has no cases");
    check(r#"{"tools": []}"#, "evals.json:1: it is a tools file");
    check(r#"[{"expectedCalls": []}]"#, r#"evals.json:1: case "Test 1": a case has no key "expectedCalls""#);
}

#[test]
fn an_integer_that_reading_would_round_is_refused() {
    check(
        &with_call(r#""arguments": {"id": 1000000000000000000000001}"#),
        "evals.json:4: a page's numbers cannot hold",
    );
    assert!(parse(with_call(r#""result": [9007199254740993, 6.022e23]"#).as_bytes()).is_ok());
}

#[test]
fn limits_are_stated() {
    let calls = |count| vec![json!({"functionName": "f"}); count];
    let case = |nodes| json!([{"name": "n", "expectedCall": nodes}]).to_string();
    check(&"[".repeat(100_000), "evals.json:1: it nests deeper than the limit");
    check(&case(json!(calls(501))), r#"evals.json:1: case "n": it expects over the limit of 500 calls"#);
    let nested = json!([{"unordered": vec![json!({"ordered": calls(1)}); 16]}]);
    check(&case(nested), r#"evals.json:1: case "n": an unordered group that holds other groups"#);
    assert!(parse(case(json!([{"unordered": calls(500)}])).as_bytes()).is_ok());
}

#[test]
fn null_is_a_result_and_a_mock_but_no_arguments() {
    let text = with_call(r#""arguments": null, "result": null, "mockOutput": null, "comment": "why""#);
    let suite = parse(text.as_bytes()).unwrap();
    let call = serde_json::to_value(suite.cases[1].calls()[0]).unwrap();
    assert_eq!(call, json!({"functionName": "f", "result": null, "mockOutput": null}));
}

#[test]
fn a_tools_file_needs_only_names() {
    let read = tools::read(&json!({"url": "u", "tools": [{"name": "a", "inputSchema": null}]})).unwrap();
    assert_eq!(read[0].input_schema.value(), &json!({"type": "object"}));
    assert!(tools::read(&json!({"tools": [{"name": "a"}, {"name": "a"}]})).is_err());
}
