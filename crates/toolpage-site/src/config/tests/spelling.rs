//! What people type or paste, and cannot see.

use super::*;

const JOIN: &str = "join.p = { from = 'p', on.k = 'k', fields = ['v'] }\n[collections.p]\nfrom = 'p.csv'";

#[test]
fn an_accent_is_the_same_however_it_is_encoded() {
    let files = [("a.csv", "k,an\u{303}o\nZoe\u{301},1\nZoé,2\nｅｎ,3"), ("p.csv", "k,v\nZoé,7\nen,8")];
    let config = over("a.csv", JOIN, "año p", "params.k = {}");
    let joined = [(1, 7), (2, 7), (3, 8)].map(|(year, v)| json!({"año": year, "p": {"v": v}}));
    check(&config, &files, items(json!(joined)));
    check(&config, &files, Has("/t/keys", json!([["Zoé"], ["Zoé"], ["ｅｎ"]])));
}

#[test]
fn a_difference_of_case_alone_is_pointed_out() {
    let files = [("a.csv", "k\nen\nEN"), ("p.csv", "k,v\nen,1")];
    let missed = r#"a.csv:3: the join "p" misses the partner at p.csv:2, whose key differs only in case or accents. Spell them alike."#;
    check(&over("a.csv", JOIN, "p", ""), &files, Has("/warnings/0", json!(missed)));
    let twice = r#"toolpage.toml:8: "k" has both "en" and "EN", and a call for one misses the other. If they are one value, spell it one way."#;
    check(&over("a.csv", "", "k", "params.k = {}"), &files, Has("/warnings", json!([twice])));
}

#[test]
fn what_came_with_a_paste_is_named() {
    for (name, text, message) in [
        ("a.yaml", "a:\u{a0}1\nb: 2", "a.yaml:1: this line has a no-break space"),
        ("a.toml", "a = 1\nb =\u{a0}2", "a.toml:2: this line has a no-break space"),
        ("a.json", "{\n\u{a0}\"a\": 1}", "a.json:2: this line has a no-break space"),
        ("a.toml", "a = '1\u{a0}km'\nb", "a.toml:2: this is not valid TOML"),
        ("a.csv", "```csv\na,b\n1,2\n```", "a.csv:1: this is a Markdown code fence"),
    ] {
        check_document(name, text, Err(message));
    }
}

#[test]
fn an_empty_file_among_others_gives_no_record() {
    let files = [("a/one.md", "Text"), ("a/two.md", "\n"), ("a/_index.md", "")];
    check(&over("a", "", "slug", ""), &files, items(json!([{"slug": "one"}])));
    let warning = "a/two.md:1: the file is empty, so it gives no record. Fill it in, or remove it.";
    check(
        &over("a", "", "slug", ""),
        &files,
        Has("/warnings", json!([warning.replacen('/', std::path::MAIN_SEPARATOR_STR, 1)])),
    );
}
