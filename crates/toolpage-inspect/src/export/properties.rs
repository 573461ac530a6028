use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use toolpage_core::text::{printable, visible};
use toolpage_core::{Json, Reply, Tool};
use toolpage_testing::{awkward_text, json, seeded};

use super::shell::word;
use crate::secrets::Secrets;

/// The arguments that a real shell makes of `words`.
#[cfg(unix)]
fn through_a_shell(words: impl Iterator<Item = String>) -> Vec<String> {
    let script = words.fold(r"printf '%s\0'".to_owned(), |script, word| script + " " + &word);
    let printed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
    String::from_utf8(printed).unwrap().split_terminator('\0').map(str::to_owned).collect()
}

fn login() -> Tool {
    let tool = json!({
        "name": "login", "title": "", "description": "", "kind": "script", "origin": "https://a.test",
        "inputSchema": {"properties": {"key": {"format": "password"}, "again": {}}}, "annotations": {},
    });
    serde_json::from_value(tool).unwrap()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_each_word_as_its_text(texts in vec(awkward_text(), 1..12), input in json()) {
        let mut read = through_a_shell(texts.iter().map(|text| word(text)).chain([word(&visible(&input.to_string()))]));
        prop_assert_eq!(serde_json::from_str::<Value>(&read.pop().unwrap()).unwrap(), input);
        prop_assert_eq!(read, Vec::from_iter(texts.iter().map(|text| printable(text))));
    }

    #[test]
    fn a_password_is_hidden_wherever_it_is_repeated(end in awkward_text(), around in awkward_text()) {
        let (password, mut secrets) = (format!("HUNTER{end}"), Secrets::default());
        let masked = secrets.mask(&json!({"key": password, "again": password}), Some(&login()));
        prop_assert_eq!(masked, json!({"key": "***", "again": "***"}));
        let mut address = url::Url::parse("https://a.test/").unwrap();
        address.query_pairs_mut().append_pair("key", &password);
        prop_assert_eq!(secrets.hide_in_address(address.as_str()), "https://a.test/?key=***");
        let echo = json!([format!("{around}{password}{around}"), json!({"said": password}).to_string()]);
        let mut reply = Reply::done(Json::from(&echo)).noting(echo[1].as_str().unwrap());
        secrets.hide_in_reply(&mut reply);
        let shown = serde_json::to_string(&reply).unwrap();
        prop_assert!(!shown.contains("HUNTER"), "{shown}");
    }
}
