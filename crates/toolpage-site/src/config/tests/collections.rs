use super::*;

const PEOPLE: (&str, &str) = ("p.csv", "id,lang,name,mail\n7,en,Zoe,SECRET\n7,es,Zoé,SECRET\n8,en,Al,SECRET");

fn joined(join: &str, fields: &str) -> String {
    over("a.yaml", &format!("join.who = {{ from = 'p', {join} }}"), fields, "[collections.p]\nfrom = 'p.csv'")
}

#[test]
fn sorts_as_people_expect() {
    let files = [(
        "a.yaml",
        "[{k: a, t: '10:15', n: 2}, {k: b, n: -1.5}, {k: É, t: '9:30', n: 2}, {k: f, t: '9:30', n: 10}]",
    )];
    for (sort, order) in [("'t'", "Éfab"), ("'-t'", "aÉfb"), ("['-n', 't']", "fÉab"), ("'-k'", "fÉba")] {
        let expected = order.chars().map(|k| json!({"k": k})).collect();
        check(&over("a.yaml", &format!("sort = {sort}"), "k", ""), &files, items(expected));
    }
}

#[test]
fn values_without_an_order_are_refused() {
    for (value, message) in [
        (
            "15/03/2027",
            r#"a.yaml:2: "v" is "15/03/2027", which has no reliable order. Write it like 2027-03-15."#,
        ),
        ("March 5, 2027", r#"a.yaml:2: "v" is "March 5, 2027", which has no reliable order"#),
        ("2:30 PM", r#"a.yaml:2: "v" is "2:30 PM", which has no reliable order. Write it like 14:30."#),
        (
            "$12.50",
            r#"a.yaml:2: "v" is "$12.50", which has no reliable order. Write it like 12.5, with no unit."#,
        ),
        ("free", r#"a.yaml:2: "v" is "free" here and a number elsewhere"#),
    ] {
        let files = [("a.yaml", format!("- v: 1\n- v: {value}"))];
        check(&over("a.yaml", "sort = 'v'", "v", ""), &files, Fails(message));
        check(&over("a.yaml", "", "v", "params.v.match = 'min'"), &files, Fails(message));
    }
}

#[test]
fn numbers_among_text_sort_as_text() {
    let config = over("a.yaml", "sort = 'v'", "v", "");
    let files = [("a.yaml", "- v: '4.10'\n- v: 4.9\n- v: 4.1.2")];
    check(&config, &files, items(json!([{"v": "4.1.2"}, {"v": 4.9}, {"v": "4.10"}])));
    let warning = "a.yaml:2: \"v\" is text, so \"4.9\" comes before \"4.10\". \
                   If these are amounts, write every value as a number, without quotes.";
    check(&config, &files, Has("/warnings", json!([warning])));
}

#[test]
fn an_empty_source_is_pointed_out() {
    let warning = r#"toolpage.toml:2: "a.csv" has no records. If it should have some, export it again."#;
    check(&over("a.csv", "", "v", ""), &[("a.csv", "")], Has("/warnings", json!([warning])));
}

#[test]
fn a_join_gives_the_partner_or_null() {
    let files = [("a.yaml", "- {who: '7', l: es}\n- {l: es}\n- {who: 9, l: en}"), PEOPLE];
    let config = joined("on = { who = 'id', l = 'lang' }, fields = ['name']", "who");
    check(&config, &files, items(json!([{"who": {"name": "Zoé"}}, {"who": null}, {"who": null}])));
    check(&config, &files, Has("/t/published", json!(["who.name"])));
    let warning =
        r#"a.yaml:3: the join "who" finds no published partner in "p", and is null for 1 record like this."#;
    check(&config, &files, Has("/warnings", json!([warning])));
}

#[test]
fn several_partners_are_a_fault_or_a_list() {
    let files = [("a.yaml", "- {ids: []}\n- {ids: [8, 7]}"), PEOPLE];
    let several =
        r#"a.yaml:2: the join "who" finds several partners for this record, at p.csv:4 and at p.csv:2."#;
    check(&joined("on.ids = 'id', fields = ['name']", "who"), &files, Fails(several));
    let list = json!([{"who": []}, {"who": [{"name": "Al"}, {"name": "Zoe"}, {"name": "Zoé"}]}]);
    check(&joined("on.ids = 'id', fields = ['name', 'id'], many = true", "who.name"), &files, items(list));
}

#[test]
fn joined_fields_sort_and_filter() {
    let config = "collections.p.from = 'p.csv'\n".to_owned()
        + &over(
            "a.yaml",
            "sort = 'who.name'\njoin.who = { from = 'p', on = { id = 'id', l = 'lang' }, fields = ['name'] }",
            "id",
            "params.name.field = 'who.name'",
        );
    check(
        &config,
        &[("a.yaml", "[{id: 7, l: en}, {id: 8, l: en}]"), PEOPLE],
        Has("/t/keys", json!([["Al"], ["Zoe"]])),
    );
}

#[test]
fn a_join_that_would_square_the_records_is_refused() {
    let config = over("a.csv", "join.all = { from = 'c', on.k = 'k', fields = ['k'], many = true }", "k", "");
    let files = [("a.csv", format!("k\n{}", "x\n".repeat(2_000)))];
    check(&config, &files, Fails("toolpage.toml:3: this join would add more than 512 MiB."));
}

#[test]
fn a_slip_gets_its_line_and_a_suggestion() {
    let files = [("a.yaml", "- {title: A, id: 7, venue: {city: X}}"), PEOPLE, ("posts/a.md", "")];
    for (config, message) in [
        (
            over("a.yaml", "", "titel", ""),
            r#"toolpage.toml:7: no record of "c" has the field "titel". Did you mean "title"?"#,
        ),
        (
            over("a.yaml", "sort = '-venue.cty'", "id", ""),
            r#"toolpage.toml:3: no record of "c" has the field "venue.cty". Did you mean "venue.city"?"#,
        ),
        (
            over("a.yaml", "", "id", "params.zzz = {}"),
            r#"toolpage.toml:8: no record of "c" has the field "zzz". Choose from "title", "id","#,
        ),
        (
            over("a.yml", "", "id", ""),
            r#"toolpage.toml:2: there is no "a.yml". Paths start at the config's folder. Did you mean "a.yaml"?"#,
        ),
        (
            over("post/*.md", "", "id", ""),
            r#"toolpage.toml:2: there is no "post/". Paths start at the config's folder. Did you mean "posts"?"#,
        ),
        (
            over("posts/*.json", "", "id", ""),
            r#"toolpage.toml:2: no source file matches "posts/*.json". Choose from "a.md"."#,
        ),
        (
            over("a.yaml", "", "id", "").replace("'c'", "'cc'"),
            r#"toolpage.toml:6: there is no collection "cc". "#,
        ),
        (
            joined("on.id = 'idd', fields = ['name']", "id"),
            r#"toolpage.toml:3: no record of "p" has the field "idd". Did you mean "id"?"#,
        ),
        (joined("on = {}, fields = ['name']", "id"), "toolpage.toml:3: `on` is empty."),
    ] {
        check(&config, &files, Fails(message));
    }
}

#[test]
fn a_long_key_is_not_multiplied_by_a_list() {
    let record = json!([{"a": "x".repeat(20_000), "b": Vec::from_iter(0..50_000)}]);
    let config =
        over("a.json", "join.p = { from = 'c', on = { a = 'a', b = 'b' }, fields = ['a'] }", "a", "");
    check(&config, &[("a.json", record.to_string())], Fails("a.json:1: lists make more than"));
}
