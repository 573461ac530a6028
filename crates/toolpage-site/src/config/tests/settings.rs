use super::*;

const SCRIPT: &str = "[tools.t]\ndescription = 'd'\nscript = 'a.js'\n";
const FILES: [(&str, &str); 3] = [("a.js", "export default () => 1\n"), ("a.json", "{}"), ("a.ts", "")];

#[test]
fn site_settings_are_normalised() {
    for base in ["docs", "/docs", "./docs/", "https://example.com/docs", "//example.com/docs//"] {
        check(&format!("site.base = '{base}'"), NO_FILES, Has("/site/base", json!("/docs/")));
    }
    check("site.base = 'https://example.com'", NO_FILES, Has("/site/base", json!("/")));
    check("\u{feff}site.language = 'pt_BR'\r\n", NO_FILES, Has("/site/language", json!("pt-BR")));
    check("site.aliases = ['/a//b.json', './a/b.json']", NO_FILES, Has("/site/aliases", json!(["a/b.json"])));
}

#[test]
fn a_folder_excludes_all_under_it() {
    for (pattern, excluded) in [
        ("blog", json!(["blog/a.html", "blog/2027/b.html"])),
        ("/blog/", json!(["blog/a.html", "blog/2027/b.html"])),
        ("blog/*.html", json!(["blog/a.html"])),
        ("./404.html", json!(["404.html"])),
    ] {
        check(&format!("pages.exclude = ['{pattern}']"), NO_FILES, Has("/excluded", excluded));
    }
}

#[test]
fn hints_are_right_unless_overridden() {
    let data = SCRIPT.replace("script = 'a.js'", "data = 'a.json'");
    for (config, [read_only, untrusted, consequential]) in [
        (data.clone(), [true, false, false]),
        (data + "untrusted = true", [true, true, false]),
        (SCRIPT.to_owned(), [false, false, false]),
        (format!("{SCRIPT}read_only = true"), [true, false, false]),
        (format!("{SCRIPT}consequential = true"), [false, false, true]),
    ] {
        let hints = json!({"readOnlyHint": read_only, "untrustedContentHint": untrusted, "consequentialHint": consequential});
        check(&config, &FILES, Has("/t/hints", hints));
    }
}

#[test]
fn tools_forms_and_schemas_keep_the_files_order() {
    let config =
        SCRIPT.replace(".t]", ".search_site]") + &SCRIPT.replace(".t]", ".b]") + "[pages]\nsearch = false";
    check(&config, &FILES, Has("/order", json!(["search_site", "b"])));
    check(SCRIPT, &FILES, Has("/t/schema", json!({"type": "object", "properties": {}})));
    let schema = json!({"properties": {"z": {}, "a": {}}, "type": "object"});
    check(&format!("{SCRIPT}input.properties = {{ z = {{}}, a = {{}} }}"), &FILES, Has("/t/schema", schema));
    let form =
        "[forms.f]\nselector = '#f'\ndescription = 'd'\nautosubmit = true\nparams = { z = 'Z', a = 'A' }";
    check(form, NO_FILES, Has("/forms", json!([["f", "#f", true, [["z", "Z"], ["a", "A"]]]])));
}

#[test]
fn a_script_cannot_import_its_neighbours() {
    for import in [
        "import a from './b.js'",
        "import\"./b.js\"",
        "export * from /* x */ './b.js'",
        "await import(`./b.js`)",
    ] {
        let files = [("a.js", format!("const quote = /['\"]/;\n{import};\nexport default 1"))];
        check(SCRIPT, &files, Fails(r#"a.js:2: "./b.js" cannot be imported"#));
    }
    let fine =
        "import a from '/a.js'; // import './b.js'\nexport default () => fetch('./c') + \"from './é'\" / 2\n";
    check(SCRIPT, &[("a.js", fine)], Has("/t/script", json!(fine)));
    check(
        SCRIPT,
        &[("a.js", "export function run() {}")],
        Fails("a.js:1: the script has no default export."),
    );
}

#[test]
fn a_fault_names_its_line_and_its_fix() {
    let form = |name| format!("[forms.{name}]\nselector = 'form'\ndescription = 'd'\n");
    for (config, message) in [
        (
            "[site]\nlangauge = 'en'",
            r#"toolpage.toml:2: "langauge" is not a key of this table. Did you mean "language"?"#,
        ),
        ("\n[tool.a]", r#"toolpage.toml:2: "tool" is not a key of this table. Did you mean "tools"?"#),
        ("\n[tools.a]\ndata = 'a'", "toolpage.toml:2: this table needs `description`."),
        ("[site]\nname = Harbour", "toolpage.toml:2: this is not valid TOML"),
        ("pages.exclude = 'a'", r#"toolpage.toml:1: invalid type: string "a", expected a list in brackets."#),
        ("site.language = 'English'", r#"toolpage.toml:1: "English" is not a language tag."#),
        ("site.base = '../up'", r#"toolpage.toml:1: "../up" is not where a site is served."#),
        (
            "site.aliases = [\n'a',\n'a/../../b']",
            r#"toolpage.toml:3: "a/../../b" is not a file inside the site."#,
        ),
        ("site.aliases = ['C:\\a']", r#"toolpage.toml:1: "C:\\a" is not a file inside"#),
        ("site.origin_trial = '<meta>'", "toolpage.toml:1: this is not an origin-trial token."),
        ("pages.ignore = ['nav',\n'a + b']", r#"toolpage.toml:2: the selector "a + b" cannot be used"#),
        ("pages.content = ''", r#"toolpage.toml:1: the selector "" cannot be used"#),
        ("pages.exclude = ['[a']", "toolpage.toml:1: error parsing glob"),
        (&form("'a b'"), r#"toolpage.toml:1: "a b" cannot name a tool."#),
        (
            &form("read_page"),
            r#"toolpage.toml:1: "read_page" is a built-in tool. Choose another name, or set `read = false`"#,
        ),
        (&(form("t") + SCRIPT), r#"toolpage.toml:1: "t" is also the name of a tool"#),
        (&format!("{SCRIPT}data = 'a.json'"), "toolpage.toml:1: a tool needs exactly one of"),
        (
            &format!("{SCRIPT}fields = ['a']"),
            "toolpage.toml:4: `fields` is only for a tool with `collection`.",
        ),
        (&format!("{SCRIPT}input.type = 'string'"), "toolpage.toml:4: `input` is not a usable JSON Schema"),
        (
            &format!("{SCRIPT}input.properties.a.type = 'text'"),
            "toolpage.toml:4: `input` is not a usable JSON Schema",
        ),
        (
            &format!("{SCRIPT}read_only = true\nconsequential = true"),
            "toolpage.toml:5: a tool cannot be both",
        ),
        (&SCRIPT.replace("a.js", "a.ts"), "toolpage.toml:3: a browser runs this file as it is"),
        (&SCRIPT.replace("'d'", "' '"), "toolpage.toml:2: `description` is empty."),
        (
            &over("a.json", "", "x", "").replace("fields", "#"),
            "toolpage.toml:4: a tool with `collection` needs `fields`",
        ),
    ] {
        check(config, &FILES, Fails(message));
    }
}
