use crate::language::{Linked, best_match};
use crate::order::{against_bound, are_written_alike, natural_order};
use crate::words::{Analyzer, parts, words};

#[test]
fn a_page_language_finds_its_nearest() {
    let tags = ["en", "pt-PT", "pt_BR", "es", "zh", "zh-Hant"];
    for (wanted, expected) in [
        ("es-ES", Some("es")),
        ("PT-br", Some("pt_BR")),
        ("pt", Some("pt-PT")),
        ("zh-Hant-TW", Some("zh-Hant")),
        ("est", None),
        ("", None),
    ] {
        assert_eq!(best_match(wanted, tags).map(|place| tags[place]), expected, "{wanted}");
    }
}

#[test]
fn numbers_in_text_compare_as_numbers() {
    assert!(natural_order("9:30", "10:15").is_lt());
    assert!(natural_order("09:30", "9:30").is_eq());
    assert!(natural_order("room 2", "room 10").is_lt());
    assert!(natural_order("a", "ab").is_lt());
}

#[test]
fn a_day_holds_its_times() {
    assert!(against_bound("2027-03-15T10:00", "2027-03-15").is_eq());
    assert!(against_bound("2027-03-16T00:00", "2027-03-15").is_gt());
}

#[test]
fn tells_a_bound_in_another_notation() {
    assert!(are_written_alike("9:30", "14:00"));
    assert!(!are_written_alike("2pm", "14:00"));
    assert!(!are_written_alike("15/03/2027", "2027-03-15"));
}

#[test]
fn splits_text_into_words() {
    let found: Vec<_> =
        words("l'hôtel: C++ or C#, v1.2.3. a::b_c 東京タワー、is हिन्दी").map(|w| w.text).collect();
    let expected = ["l", "hôtel", "C++", "or", "C#", "v1.2.3", "a", "b_c", "東京タワー", "is", "हिन्दी"];
    assert_eq!(found, expected);
}

#[test]
fn finds_the_parts_of_a_name() {
    assert_eq!(parts("read_to_string"), ["read", "to", "string"]);
    assert_eq!(parts("HTTPServerError"), ["HTTP", "Server", "Error"]);
    assert!(parts("plain").is_empty() && parts("URLs").is_empty());
}

#[test]
fn forms_of_a_word_share_a_term() {
    for (stemmer, a, b) in [
        ("en", "Running", "runs"),
        ("en", "CAFE\u{301}", "café"),
        ("es", "información", "informaciones"),
        ("es", "informacion", "Información"),
        ("de", "Straße", "STRASSE"),
        ("de", "Häuser", "haus"),
        ("ru", "красивый", "Красивые"),
        ("el", "ΟΔΟΣ", "οδός"),
        ("tr", "İSTANBUL", "istanbul"),
    ] {
        let analyzer = Analyzer { linguist: &Linked, stemmer: Some(stemmer) };
        assert!(analyzer.stems(a).iter().any(|stem| analyzer.stems(b).contains(stem)), "{a} {b}");
    }
}
