use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use toolpage_testing::{awkward_text, damaged_text, json, seeded};

use super::{End, Pieces, Step};

fn step(end: &str, lingers: bool, body: &str) -> String {
    format!("{end}{}\n{body}", if lingers { "+" } else { "" })
}

fn any_step() -> impl Strategy<Value = String> {
    let ends =
        &["value", "string", "text", "nothing", "threw", "undeliverable", "rejected", "filled", "void"];
    let body = prop_oneof![awkward_text(), json().prop_map(|value| value.to_string())];
    (select(&ends[..]), any::<bool>(), body).prop_map(|(end, lingers, body)| step(end, lingers, &body))
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_value_keeps_its_text(value in json(), lingers: bool) {
        let text = value.to_string();
        let decoded = Step::decode(Pieces::default(), step("value", lingers, &text)).unwrap();
        prop_assert_eq!(decoded.lingers, lingers);
        prop_assert!(matches!(decoded.end, End::Value(json) if json.text() == text));
    }

    #[test]
    fn a_string_stays_a_string_whatever_it_looks_like(text in any_step()) {
        let End::Value(json) = Step::decode(Pieces::default(), step("string", false, &text)).unwrap().end else { panic!() };
        prop_assert_eq!(serde_json::from_str::<String>(json.text()).unwrap(), text);
    }

    #[test]
    fn pieces_make_the_whole_unless_one_is_lost(parts in vec(awkward_text(), 1..5), rest in awkward_text(), lost in 0..2usize) {
        let mut ahead = Pieces::default();
        for message in parts.iter().skip(lost).map(|part| format!("7\n{part}")) {
            let (number, piece) = Pieces::read(&message).unwrap();
            prop_assert_eq!(number, 7);
            ahead.push(piece);
        }
        match Step::decode(ahead, format!("string+ {}\n{rest}", parts.len())) {
            Some(Step { end: End::Value(json), lingers: true }) => prop_assert_eq!(json.plain(), parts.concat() + &rest),
            step => prop_assert!(step.is_none() && lost > 0),
        }
    }

    #[test]
    fn a_damaged_step_gives_json_or_a_harmless_remark_or_nothing(text in damaged_text(any_step())) {
        match Step::decode(Pieces::default(), text).map(|step| step.end) {
            Some(End::Value(json) | End::Text(json)) => {
                prop_assert!(serde_json::from_str::<serde::de::IgnoredAny>(json.text()).is_ok());
            }
            Some(End::Undeliverable(remark) | End::Rejected(remark) | End::Void(remark)) => {
                prop_assert!(remark.starts_with('"') && !remark.contains(char::is_control));
            }
            _ => {}
        }
    }
}
