use super::*;

const TALKS: [(&str, &str); 1] = [(
    "a.yaml",
    "- {title: A, time: '10:15', day: 2, fee: 1.5, live: true, tags: [web, ai], room: 1, lang: en}\n\
     - {title: B, time: '9:30', day: 1, fee: 0, live: false, tags: [ai], room: Hall, lang: [ES, en]}\n\
     - {title: C, tags: [''], lang: es}\n\
     - {title: D}",
)];

fn with(params: &str) -> String {
    over("a.yaml", "", "title", params)
}

#[test]
fn the_data_gives_each_parameter_its_schema() {
    for (param, schema) in [
        (
            "field = 'tags'",
            json!({"type": "string", "description": "The tags to look for.", "enum": ["ai", "web"]}),
        ),
        (
            "field = 'day', description = 'Day.', default = 1.0",
            json!({"type": "integer", "description": "Day.", "enum": [1, 2], "default": 1}),
        ),
        (
            "field = 'room', description = 'Room.', default = 1",
            json!({"type": "string", "description": "Room.", "enum": ["1", "Hall"], "default": "1"}),
        ),
        ("field = 'live', description = 'Live.'", json!({"type": "boolean", "description": "Live."})),
        (
            "field = 'title', match = 'contains'",
            json!({"type": "string", "description": "Words that the title has to contain."}),
        ),
        (
            "field = 'fee', match = 'max', description = 'Top fee'",
            json!({"type": "number", "description": "Top fee. Values run from 0 to 1.5."}),
        ),
        (
            "field = 'time', match = 'min', description = 'From.'",
            json!({"type": "string", "description": "From. Values run from \"9:30\" to \"10:15\"."}),
        ),
    ] {
        check(&with(&format!("params.p = {{ {param} }}")), &TALKS, Has("/t/schema/properties/p", schema));
    }
}

#[test]
fn many_values_get_an_example_and_no_enum() {
    let files = [("a.csv", (0..=30).fold("id".to_owned(), |text, n| format!("{text}\nr{n}")))];
    let schema = json!({"type": "string", "description": "Id. For example \"r0\"."});
    check(
        &over("a.csv", "", "id", "params.id.description = 'Id.'"),
        &files,
        Has("/t/schema/properties/id", schema),
    );
}

#[test]
fn parameters_keep_their_order_and_may_share_a_field() {
    let config = with(
        "limit = 5\nparams.to = { field = 'day', match = 'max', required = true }\nparams.tags = {}\nparams.day = {}",
    );
    let keys = json!([[2, ["web", "ai"], 2], [1, "ai", 1], [null, null, null], [null, null, null]]);
    check(&config, &TALKS, Has("/t/keys", keys));
    check(&config, &TALKS, Has("/t/schema/required", json!(["to"])));
    check(&config, &TALKS, Has("/t/schema/additionalProperties", json!(false)));
    check(&config, &TALKS, Has("/t/schema/properties/limit/default", json!(5)));
    check(&with(""), &TALKS, Has("/t/schema/properties/limit/default", json!(50)));
}

#[test]
fn each_language_has_its_rows() {
    let config = with("params.lang = { description = 'L.', default_from = 'page-language' }");
    let titles = |titles: &str| titles.chars().map(|title| json!({"title": title})).collect();
    check(&config, &TALKS, Has("/t/itemsen", titles("ABD")));
    check(&config, &TALKS, Has("/t/itemsES", titles("BCD")));
    check(&config, &TALKS, Has("/t/keysen", json!([[], [], []])));
    let schema = json!({"type": "string", "description": "L.", "enum": ["en", "ES"]});
    check(&config, &TALKS, Has("/t/schema/properties/lang", schema));
    check(&config, &[("a.yaml", "[]")], items(json!([])));
}

#[test]
fn a_parameter_that_cannot_work_is_refused() {
    let follows = "{ field = 'lang', default_from = 'page-language' }";
    for (params, message) in [
        ("params.limit.field = 'day'", r#"toolpage.toml:8: every collection tool has "limit" already."#),
        (
            "params.day.match = 'contain'",
            r#"toolpage.toml:8: "contain" is not a value of this key. Did you mean "contains"?"#,
        ),
        ("params.day.default = 'one'", "toolpage.toml:8: the default has to be of type integer"),
        (
            "params.tags.default = 'webb'",
            r#"toolpage.toml:8: no published record has the value "webb". Did you mean "web"?"#,
        ),
        (
            "params.day = { default = 1, required = true }",
            "toolpage.toml:8: `default` and `required` do not go together.",
        ),
        (
            "params.lang = { default = 'en', default_from = 'page-language' }",
            "toolpage.toml:8: `default_from` and `default`",
        ),
        (
            &format!("params.a = {follows}\nparams.b = {follows}"),
            "toolpage.toml:9: only one parameter can follow",
        ),
        ("limit = 501", "toolpage.toml:8: `limit` has to be from 1 to 500."),
    ] {
        check(&with(params), &TALKS, Fails(message));
    }
}
