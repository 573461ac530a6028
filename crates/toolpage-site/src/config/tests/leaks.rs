//! `check` fails if the word `SECRET` gets anywhere.

use super::*;

#[test]
fn only_listed_and_filtered_fields_are_published() {
    let files = [(
        "a.yaml",
        "- {a: 1, b: x, c: SECRET, d: {e: 2, f: SECRET}, g: [{h: 3, i: SECRET}, SECRET]}\n- {d: SECRET}",
    )];
    let config = over("a.yaml", "sort = 'c'", "a d.e g.h", "params.b = {}");
    let expected = json!([{"a": 1, "d": {"e": 2}, "g": [{"h": 3}, null]}, {"a": null, "d": null, "g": null}]);
    check(&config, &files, items(expected));
    check(&config, &files, Has("/t/keys", json!([["x"], [null]])));
    check(&config, &files, Has("/t/published", json!(["a", "d.e", "g.h", "b"])));
    check(
        &over("a.yaml", "", "a", "params.d = {}"),
        &files,
        Fails(r#"toolpage.toml:8: "d" holds a whole record at a.yaml:1"#),
    );
}

#[test]
fn a_draft_is_one_however_it_is_spelt() {
    for mark in ["true", "TRUE", "\"true\"", "yes", "Y", "1", "x", "VERDADERO"] {
        let csv = format!("k, Draft \nSECRET,{mark}\nshown,\nalso,FALSE");
        let yaml = format!("[{{k: SECRET, draft: {mark}}}, {{k: shown}}, {{k: also, draft: no}}]");
        for (name, text) in [("a.csv", csv), ("a.yaml", yaml)] {
            let config = over(name, "", "k", "params.k = {}");
            check(&config, &[(name, &text)], Has("/t/schema/properties/k/enum", json!(["also", "shown"])));
            check(&config, &[(name, &text)], Has("/t/counts", json!([2, 1])));
        }
    }
    check_document(
        "a.yaml",
        "- k: 1\n  draft: ture",
        Err(r#"a.yaml:2: draft is "ture", so it is not clear"#),
    );
}

#[test]
fn generators_own_drafts_stay_out() {
    let files = [
        ("p/a.md", "shown"),
        ("p/b.md", "---\npublished: false\n---\nSECRET"),
        ("p/_drafts/c.md", "SECRET"),
        ("p/d.md", "+++\ndraft = true\n+++\nSECRET"),
        ("p/e.md", "{\"draft\": true}\nSECRET"),
    ];
    check(&over("p", "", "body", ""), &files, items(json!([{"body": "shown"}])));
    check_document(
        "a.md",
        "<!-- x -->\n---\ndraft: true\n---\nSECRET",
        Err("a.md:3: this looks like front matter"),
    );
}

#[test]
fn a_draft_is_no_partner_and_gives_no_language() {
    let files = [("a.yaml", "[{id: 1, next: 2, l: en}, {id: 2, name: SECRET, l: SECRET, draft: true}]")];
    let join = "join.next = { from = 'c', on.next = 'id', fields = ['name'] }";
    let config = over("a.yaml", join, "next.name", "params.l.default_from = 'page-language'");
    check(&config, &files, Has("/t/itemsen", json!([{"next": null}])));
}

#[test]
fn drafts_leave_documents_and_nested_lists() {
    let text = "days:\n- talks: [{t: SECRET, draft: yes}, {t: b}]\n  party: {t: SECRET, draft: true}";
    check_document("a.yaml", text, Ok(json!({"days": [{"talks": [{"t": "b"}]}]})));
    check(&over("a.yaml", "", "talks", ""), &[("a.yaml", text)], items(json!([{"talks": [{"t": "b"}]}])));
    let held = "draft: true\ntalks: [{t: SECRET}]";
    check_document("a.yaml", held, Err("a.yaml:1: this document is a draft"));
    check(&over("a.yaml", "", "t", ""), &[("a.yaml", held)], Has("/t/counts", json!([0, 1])));
}
