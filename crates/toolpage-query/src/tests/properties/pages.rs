use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use toolpage_testing::{awkward_text, seeded};

use crate::language::Linguist;
use crate::pages::url_of;
use crate::tests::*;

/// Up to `most` of `pieces`, end to end.
fn made_of(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces), 1..=most).prop_map(|pieces| pieces.concat())
}

/// Marked text that may fill several parts, with or without line breaks and spaces.
fn long_text() -> impl Strategy<Value = String> {
    let line = made_of(&["a", "語", " ", "\n", "\u{1}](\u{3} x)\u{2}", "\u{1}*\u{2}"], 4);
    (line, select(&[1, 50, 9000][..])).prop_map(|(line, times)| line.repeat(times))
}

fn urls(listing: &Value) -> Vec<&str> {
    listing["items"].as_array().unwrap().iter().map(|item| item["url"].as_str().unwrap()).collect()
}

const PATH: &[&str] = &["a", "b/", "é", "e\u{301}", "#", "%41", " x", "語"];

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_page_reads_as_it_was_written(pages in btree_map(made_of(PATH, 2), long_text(), 1..4)) {
        let site = page_files(&pages);
        for (path, text) in &pages {
            let read = value(&read_plan(), json!({"url": url_of("/", path)}), &site);
            prop_assert!(read == marked::markdown(text, "/").unwrap());
        }
    }

    #[test]
    fn parts_are_short_and_divide_no_syntax(text in long_text()) {
        let parts = store::parts(&text);
        prop_assert!(parts.iter().all(|part| part.len() < 33 << 10));
        prop_assert!(parts.into_iter().map(marked::plain).collect::<String>() == marked::plain(&text));
    }

    #[test]
    fn a_listing_is_a_slice_of_the_paths_that_match(
        paths in btree_set(made_of(PATH, 5), 0..900),
        prefix in select(&["", "a", "b/", "é", "e\u{301}a", "z"][..]),
        language in select(&[None, Some("es")][..]),
        (offset, limit) in (select(&[0, 3, 250][..]), 1..300usize),
    ) {
        let site = page_files(&paths.iter().map(|path| (path.clone(), String::new())).collect());
        let mut matching: Vec<_> = paths.iter().map(|path| (Linked.canonical(path), path)).collect();
        matching.retain(|(key, path)| key.starts_with(&Linked.canonical(prefix)) && language.is_none_or(|tag| tag == language_of(path)));
        matching.sort();
        let listing = value(&list_plan(), json!({"prefix": prefix, "language": language, "offset": offset, "limit": limit}), &site);
        prop_assert_eq!(&listing["total"], matching.len());
        let expected: Vec<_> = matching.iter().skip(offset).take(limit).map(|(_, path)| url_of("/", path)).collect();
        prop_assert_eq!(urls(&listing), expected);
    }

    #[test]
    fn a_word_finds_exactly_the_pages_that_hold_it(texts in vec(vec(0..5000u32, 0..150), 1..40), odd in awkward_text()) {
        // Of one length, so that none is the start of another.
        let spelt = |word: &u32| format!("w{word:04} ");
        let page = |(number, words): (usize, &Vec<u32>)| (format!("{number:02}"), words.iter().map(spelt).collect::<String>() + &odd.replace(char::is_control, ""));
        let pages: BTreeMap<_, _> = texts.iter().enumerate().map(page).collect();
        let site = page_files(&pages);
        for word in texts.iter().flatten().step_by(200).chain([&9999]).map(spelt) {
            let found = value(&search_plan(), json!({"query": word, "limit": 50}), &site);
            let holding: Vec<_> = pages.iter().filter(|(_, text)| text.contains(&word)).map(|(path, _)| url_of("/", path)).collect();
            prop_assert_eq!(urls(&found), holding);
            for item in found["items"].as_array().unwrap() {
                prop_assert!(item["excerpt"].as_str().unwrap().contains(word.trim()), "{}", item);
            }
        }
    }
}
