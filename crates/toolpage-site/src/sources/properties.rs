use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use toolpage_testing::{awkward_text, damaged, seeded};

use super::{CsvOptions, Format, Text};
use crate::Error;

fn read(format: Format, bytes: &[u8]) -> Result<Value, Error> {
    let text = Text::decode("a".as_ref(), bytes)?;
    Ok(format.parse(&text, &CsvOptions::default(), &mut Vec::new())?.into_value())
}

/// A record that every format can hold, with numbers that JavaScript keeps.
fn record() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<i16>().prop_map(|whole| Value::from(f64::from(whole) + 0.25)),
        awkward_text().prop_map(Value::from),
    ];
    let fields = |inner: BoxedStrategy<Value>| vec((awkward_text(), inner), 0..4).prop_map(Value::from_iter);
    let value = leaf.prop_recursive(3, 16, 4, move |inner| {
        prop_oneof![vec(inner.clone(), 0..4).prop_map(Value::from), fields(inner)]
    });
    fields(value.boxed())
}

/// A string of JSON, YAML and TOML alike.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        ' '..='~' | 'é' | '\u{10000}'.. if c != '"' && c != '\\' => c.to_string(),
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// A value on one line, with `mark` after each key.
fn inline(value: &Value, mark: &str) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| inline(item, mark)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => format!("{{{}}}", entries(value, mark, ", ")),
        _ => value.to_string(),
    }
}

fn entries(record: &Value, mark: &str, between: &str) -> String {
    let fields = record.as_object().into_iter().flatten();
    fields
        .map(|(key, value)| format!("{}{mark}{}", quoted(key), inline(value, mark)))
        .collect::<Vec<_>>()
        .join(between)
}

/// A file that holds `record`, in each format, with what it reads as.
fn files(record: &Value, body: &str) -> Vec<(Format, String, Value)> {
    let record = json!({"first": 1, "rest": record});
    let (json, yaml, toml) =
        (inline(&record, ":"), entries(&record, ": ", "\n"), entries(&record, " = ", "\n"));
    let mut article = record.clone();
    article["body"] = body.into();
    vec![
        (Format::Markdown, format!("---\n{yaml}\n---\n{body}"), article.clone()),
        (Format::Markdown, format!("+++\n{toml}\n+++\n\n{body}\n"), article.clone()),
        (Format::Markdown, format!("{json}\n{body}"), article),
        (Format::JsonLines, format!("{json}\n\n{json}"), json!([record, record])),
        (Format::Json, json, record.clone()),
        (Format::Yaml, yaml, record.clone()),
        (Format::Toml, toml, record),
    ]
}

/// With one of the line endings and encodings that people save in.
fn saved(text: &str, way: u8) -> Vec<u8> {
    match way {
        0 => text.into(),
        1 => text.replace('\n', "\r").into(),
        2 => format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

/// Rows of a name, a price in quarters, and a note.
fn rows() -> impl Strategy<Value = Vec<(String, i16, Option<String>)>> {
    let text = || awkward_text().prop_map(|text| format!("x{}x", text.replace(['\0', '\r'], "")));
    vec((text(), any::<i16>(), prop::option::of(text())), 1..6)
}

fn table(rows: &[(String, i16, Option<String>)], delimiter: u8, mark: &str) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(["name", "price", "note"]).unwrap();
    for (name, price, note) in rows {
        let price = format!("{:.2}", f64::from(*price) + 0.25).replace('.', mark);
        writer.write_record([name, &price, note.as_deref().unwrap_or_default()]).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn sound_file() -> impl Strategy<Value = (Format, String)> {
    const ANCHORED: &str =
        "a: &x\n  b: |\n    c\n  d: [1]\ne:\n  <<: *x\n  ? f\n  : !!str 1\n---\n- >-\n  g\n";
    const TABLES: &str = "a.b = 0x1f\n[[c]]\nd = 2027-03-15T10:00:00Z\ne = '''\nf'''\n[c.g]\nh = 1_0.5e3\n";
    prop_oneof![
        4 => (record(), 0..7usize).prop_map(|(record, place)| files(&record, "text").swap_remove(place)).prop_map(|(format, text, _)| (format, text)),
        2 => rows().prop_map(|rows| (Format::Csv, format!("sep=;\nTitle\n\n{}Total;1,5;", table(&rows, b';', ",")))),
        1 => Just((Format::Yaml, ANCHORED.to_owned())),
        1 => Just((Format::Toml, TABLES.to_owned())),
    ]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_record_reads_back_from_every_format(record in record(), body in select(&["", "a\n---\nb: 1\n+++", "  {\"c\": 1}"][..]), way in 0..4u8) {
        for (format, text, expected) in files(&record, body) {
            let found = read(format, &saved(&text, way)).map_err(|error| error.to_string());
            prop_assert_eq!(found.map(|value| value.to_string()), Ok(expected.to_string()), "{}", text);
        }
    }

    #[test]
    fn a_table_reads_back_with_any_delimiter_and_decimal_mark(rows in rows(), delimiter in select(&b",;\t|"[..]), mark in select(&[".", ","][..]), way in 0..4u8) {
        let text = table(&rows, delimiter, mark);
        let record = |(name, price, note): &(_, i16, _)| json!({"name": name, "price": f64::from(*price) + 0.25, "note": note});
        let found = read(Format::Csv, &saved(&text, way)).map_err(|error| error.to_string());
        prop_assert_eq!(found, Ok(rows.iter().map(record).collect()), "{}", text);
    }
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn a_damaged_file_is_read_or_refused_at_one_of_its_lines(
        (format, bytes) in sound_file().prop_flat_map(|(format, text)| (Just(format), damaged(Just(text.into_bytes())))),
    ) {
        match read(format, &bytes) {
            Ok(_) if format == Format::Json => {
                prop_assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok());
            }
            Ok(value) => prop_assert!(value.to_string().len() < 100 + 20 * bytes.len()),
            Err(error) => {
                let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
                prop_assert!(matches!(&error, Error::Content { place, .. } if (1..=lines).contains(&place.line)), "{}", error);
                prop_assert!(!error.to_string().contains(char::is_control), "{:?}", error.to_string());
            }
        }
    }
}
