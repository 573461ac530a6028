use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use toolpage_testing::{awkward_text, seeded};

use crate::language::{Linguist, Linked, algorithm};
use crate::natural_order;
use crate::words::{Analyzer, fold, parts, words};

/// Letters of the scripts that have stemmers, and of names in code.
fn word() -> impl Strategy<Value = String> {
    let scripts = [
        'a'..='z',
        'A'..='z',
        'a'..='ž',
        'ά'..='ώ',
        'а'..='џ',
        'ա'..='ֆ',
        'א'..='ײ',
        'ء'..='ْ',
        'अ'..='्',
        'அ'..='்',
    ];
    select(scripts.to_vec())
        .prop_flat_map(|script| vec(proptest::char::range(*script.start(), *script.end()), 1..12))
        .prop_map(String::from_iter)
}

fn stemmers() -> impl Iterator<Item = String> {
    let pairs = ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| String::from_iter([a, b])));
    pairs.filter(|name| algorithm(name).is_some())
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn words_are_in_order_and_leave_out_no_letter(text in awkward_text()) {
        let mut done = 0;
        for word in words(&text) {
            prop_assert!(!word.text.is_empty() && text[word.at..].starts_with(word.text));
            prop_assert!(!text[done..word.at].contains(char::is_alphanumeric));
            prop_assert!(parts(word.text).iter().all(|part| !part.is_empty() && word.text.contains(part)));
            done = word.at + word.text.len();
        }
        prop_assert!(!text[done..].contains(char::is_alphanumeric));
    }

    #[test]
    fn folding_is_final_and_the_same_for_every_form(text in prop_oneof![awkward_text(), word()]) {
        let folded = fold(&text, &Linked);
        prop_assert_eq!(&fold(&folded, &Linked), &folded);
        prop_assert_eq!(&fold(&Linked.decompose(&text), &Linked), &folded);
    }

    #[test]
    fn a_word_without_case_or_accents_finds_it_in_every_language(word in word()) {
        for stemmer in stemmers() {
            let analyzer = Analyzer { linguist: &Linked, stemmer: Some(&stemmer) };
            let (held, typed) = (analyzer.stems(&word), analyzer.stems(&fold(&word, &Linked)));
            prop_assert!(typed.is_empty() || typed.iter().any(|term| held.contains(term)), "{}", stemmer);
        }
    }

    #[test]
    fn numbers_in_text_sort_as_numbers(a in vec(0..120u32, 0..4), b in vec(0..120u32, 0..4), width in 0..4usize) {
        let text = |numbers: &[u32], width: usize| numbers.iter().map(|number| format!("{number:0width$}.")).collect::<String>();
        prop_assert_eq!(natural_order(&text(&a, width), &text(&b, 0)), a.cmp(&b));
    }
}
