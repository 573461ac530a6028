use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use toolpage_testing::{awkward_text, damaged_text, json, seeded};

use crate::envelope::{Envelope, reported_error};
use crate::json::parse_lossy;
use crate::{Json, integers};

/// As a browser writes a string: one escape for each unit.
fn escaped(units: &[u16]) -> String {
    format!("\"{}\"", units.iter().map(|unit| format!("\\u{unit:04x}")).collect::<String>())
}

fn units() -> impl Strategy<Value = Vec<u16>> {
    vec(prop_oneof![0xD800..=0xDFFF_u16, Just(u16::from(b'\\')), any::<u16>()], 0..8)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn lays_out_as_serde_does(value in json()) {
        let (compact, pretty) = (value.to_string(), format!("{value:#}"));
        prop_assert_eq!(Json::from(&value).pretty(), &*pretty);
        let read = Json::from_text(format!(" {}\r\n", pretty.replace('\n', "\r\n"))).unwrap();
        prop_assert_eq!(read.text(), compact);
        prop_assert_eq!((read.is_null(), read.string()), (value.is_null(), value.as_str().map(str::to_owned)));
    }

    #[test]
    fn takes_what_serde_takes(text in damaged_text(json().prop_map(|value| format!("{value:#}")))) {
        let ours = Json::from_text(text.clone());
        prop_assert_eq!(ours.is_ok(), serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok());
        if let Ok(expected) = serde_json::from_str::<Value>(&text) {
            let ours = ours.unwrap();
            prop_assert!(!ours.text().contains(['\n', '\r']));
            prop_assert_eq!(&ours.parse::<Value>().unwrap(), &expected);
            prop_assert_eq!(parse_lossy::<Value>(&text).unwrap(), expected);
        } else if let Ok(repaired) = parse_lossy::<Value>(&text) {
            prop_assert_eq!(ours.unwrap().type_name(), Json::from(&repaired).type_name());
        }
    }

    #[test]
    fn keeps_digits_depth_and_units(number in "-?[1-9][0-9]{0,40}(\\.[0-9]{1,30})?(e[0-9]{1,4})?", depth in 1..300_usize, units in units()) {
        let text = format!("{}{number},{}{}", "[".repeat(depth), escaped(&units), "]".repeat(depth));
        let pretty = Json::from_text(text.clone()).unwrap().pretty();
        prop_assert!(pretty.len() < text.len() + 1000);
        prop_assert_eq!(serde_json::to_string(&Json::from_text(pretty).unwrap()).unwrap(), text);
    }

    #[test]
    fn repairs_surrogates_as_utf16_decoding_does(units in units()) {
        prop_assert_eq!(parse_lossy::<String>(&escaped(&units)).unwrap(), String::from_utf16_lossy(&units));
    }

    #[test]
    fn an_integer_passes_only_if_it_comes_back_from_a_double(digits in "[1-9][0-9]{0,17}0{0,15}[01]", key in awkward_text()) {
        let text = format!("{{{}:[\"{digits}\",-{digits}]}}", json!(key));
        let as_read = serde_json::from_str::<Value>(&text).unwrap()[&key][1].as_f64().unwrap();
        prop_assert_eq!(integers::check(&text).is_ok(), (-as_read).to_string() == digits);
    }

    #[test]
    fn an_envelope_gives_up_its_texts_and_data(texts in vec(awkward_text(), 1..4), data in json(), is_error: bool) {
        let content: Vec<_> = texts.iter().map(|text| json!({"type": "text", "text": text})).collect();
        let mut whole = json!({"content": content, "structuredContent": {"data": data}, "isError": is_error});
        let envelope = Envelope::open(&Json::from(&whole)).unwrap();
        prop_assert_eq!((envelope.text(), envelope.structured_content), (texts.join("\n"), Some(json!({"data": data}))));
        whole["other"] = data;
        prop_assert!(Envelope::open(&Json::from(&whole)).is_none());
        prop_assert_eq!(reported_error(&Json::from(&whole)).is_some(), is_error);
    }
}
