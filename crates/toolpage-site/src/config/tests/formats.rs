use super::*;

#[test]
fn every_format_gives_the_same_records() {
    for (name, text) in [
        ("a.json", r#"[{"name": "Ana", "n": 1}, {"name": "Bo"}]"#),
        (
            "a.json",
            "\u{feff}{\"count\": 2, \"data\": {\"people\": [{\"Name\": \"Ana\", \"n\": 1.0},\r\n{\"name\": \"Bo\"}]}}",
        ),
        ("a.jsonl", "{\"name\": \"Ana\", \"n\": 1}\r\n\r\n{\"name\": \"Bo\"}"),
        ("a.yaml", "- name: Ana\n  n: 1\n- name: Bo\n-\n"),
        ("a.yml", "---\nname: Ana\nn: 1\n---\nname: Bo\n---\n"),
        ("a.yaml", "ana: {name: Ana, n: 1}\nbo: {name: Bo}"),
        ("a.toml", "[[people]]\nname = 'Ana'\nn = 0x1\n[[people]]\nname = 'Bo'"),
        ("a.TSV", "name\tn\nAna\t1\nBo\t"),
    ] {
        let expected = json!([{"name": "Ana", "n": 1}, {"name": "Bo", "n": null}]);
        check(&over(name, "", "name n", ""), &[(name, text)], items(expected));
    }
}

#[test]
fn markdown_gives_its_fields_its_text_and_a_slug() {
    let files = [
        ("p/2-b.md", "\u{feff}\r\n--- \r\ntitle: B\r\n---\r\n\r\nOne\r\n\r\n---\r\nTwo\r\n"),
        ("p/10-c/index.md", "+++\ntitle = 'C'\n+++\n    code"),
        ("p/11.md", "{\n\"title\": \"D\", \"slug\": \"own\"}\nText"),
        ("p/12.md", "# Bare"),
        ("p/photo.png", "SECRET"),
        ("p/.hidden.md", "SECRET"),
    ];
    let expected = json!([
        {"slug": "2-b", "title": "B", "body": "One\n\n---\nTwo"},
        {"slug": "10-c", "title": "C", "body": "    code"},
        {"slug": "own", "title": "D", "body": "Text"},
        {"slug": "12", "title": null, "body": "# Bare"},
    ]);
    for from in ["p", "./p/**/*.md", "p\\**", "**/*.{md,toml}"] {
        check(&over(from, "", "slug title body", ""), &files, items(expected.clone()));
    }
}

#[test]
fn several_lists_need_a_name() {
    let files = [("a.yaml", "talks: [{x: 1}]\nrooms: [{x: 2}]\nx: 3")];
    let several = Fails(r#"a.yaml:1: the file has several lists of records: "talks", "rooms""#);
    check(&over("a.yaml", "", "x", ""), &files, several);
    check(&over("a.yaml", "records = 'rooms'", "x", ""), &files, items(json!([{"x": 2}])));
    check(&over("a.yaml", "records = '.'", "x", ""), &files, items(json!([{"x": 3}])));
    check(&over("*.yaml", "", "x slug", ""), &files, items(json!([{"x": 3, "slug": "a"}])));
    let slip = Fails(r#"a.yaml:1: the file has no "roms", which `records` names. Did you mean "rooms"?"#);
    check(&over("a.yaml", "records = 'roms'", "x", ""), &files, slip);
}

#[test]
fn yaml_keeps_text_that_only_looks_like_something_else() {
    let texts = ["no", "on", "10:15", "007", "0x1F", "+34600", "12e3", "2027-03-15", ".inf", "1_000"];
    check_document("a.yaml", format!("[{}]", texts.join(", ")), Ok(json!(texts)));
    check_document(
        "a.yaml",
        "[True, ~, -1.50, '1', !!str 2, 1e+3]",
        Ok(json!([true, null, -1.5, "1", "2", 1000])),
    );
    let merged = json!({"a": {"x": 1, "y": 2}, "b": {"y": 3, "x": 1}});
    check_document("a.yaml", "a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", Ok(merged));
}

#[test]
fn numbers_survive_javascript() {
    let written = "[2.0, -0.0, 0.1, 9007199254740991, 9007199254740993, 0.12345678901234567890123, 1.5e+300]";
    let expected =
        json!([2, 0, 0.1, 9007199254740991_u64, "9007199254740993", "0.12345678901234567890123", 1.5e300]);
    check_document("a.json", written, Ok(expected.clone()));
    check_document("a.yaml", written, Ok(expected.clone()));
    check_document("a.toml", format!("n = {written}"), Ok(json!({"n": expected})));
    check_document("a.json", "[1e999, 1e-999]", Ok(json!(["1e999", "1e-999"])));
}

#[test]
fn toml_keeps_its_order_and_its_dates() {
    let expected = json!({"z": "2027-03-15 09:00:00Z", "a": "09:30:00", "m": 1000.5, "b": "nan"});
    check_document("a.toml", "z = 2027-03-15 09:00:00Z\na = 09:30:00\nm = +1_000.5\nb = nan", Ok(expected));
}

#[test]
fn a_fault_names_its_line() {
    for (name, text, message) in [
        ("a.json", "{\n\"a\": 1,\n\"a\": 2}", "a.json:3: \"a\" is already a key, on line 2."),
        ("a.json", "[\n1,\n]", "a.json:3: this is not valid JSON"),
        ("a.jsonl", "{}\n\n{\"a\"}", "a.jsonl:3: this is not valid JSON"),
        ("a.yaml", "a: 1\nb: 2\na: 3", "a.yaml:3: \"a\" is already a key, on line 1."),
        ("a.yaml", "a: 1\nb: !include c", "a.yaml:2: the tag \"!include\" has no meaning"),
        ("a.yaml", "a: {{ name }}", "a.yaml:1: a key has to be plain text."),
        ("a.yaml", "# nothing", "a.yaml:1: this document is empty."),
        ("a.toml", "a = 1\na = 2", "a.toml:2: this is not valid TOML: duplicate key"),
        ("a.md", "---\na: 1\ntitle: Rust: a tour\n---", "a.md:3: this is not valid YAML"),
        ("a.md", "+++\na = 1\nb = \n+++", "a.md:3: this is not valid TOML"),
        ("a.md", "---\na: 1\nText", "a.md:1: the front matter never ends."),
        ("a.xlsx", "", "a.xlsx:1: this kind of file cannot be read."),
        ("a.json", r#"{"\u001b[2J": 1, "\u001b[2J": 2}"#, r#"a.json:1: "\u001b[2J" is already"#),
    ] {
        check_document(name, text, Err(message));
    }
    check_document("a.yaml", b"a: 1\nb: caf\xe9", Err("a.yaml:2: this is not UTF-8 text."));
    check_document("a.csv", b"a\0\n\0", Err("a.csv:1: this line has a NUL character."));
    check(&over("a.json", "", "x", ""), &[("a.json", "[{},\n1]")], Fails("a.json:2: this is not a record"));
}

#[test]
fn limits_are_refused() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    check_document("a.json", nested(100_000), Err("a.json:1: values nest more than 64 deep."));
    check_document("a.yaml", nested(100), Err("a.yaml:1: values nest more than 64 deep."));
    check_document("a.toml", format!("a = {}", nested(70)), Err("a.toml:1: values nest more than 64 deep."));
    check_document("a.yaml", "a: &a [*a]", Err("a.yaml:1: values nest more than 64 deep."));
    let doubling = (1..40).map(|n| format!(", &a{n} [*a{0}, *a{0}]", n - 1)).collect::<String>();
    check_document("a.yaml", format!("[&a0 x{doubling}]"), Err("a.yaml:1: aliases add more than 16 MiB"));
    check_document("a.json", vec![b' '; (64 << 20) + 1], Err("a.json:1: the file is larger than 64 MiB."));
}
