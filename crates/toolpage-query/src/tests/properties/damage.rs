use proptest::prelude::*;
use proptest::sample::select;
use toolpage_testing::{damaged, json, seeded};

use crate::tests::*;

fn site() -> Vec<File> {
    let pages = [
        ("", "\u{1}# \u{2}Tides\n\nHigh tide, \u{1}[\u{2}café\u{1}](\u{3}a/)\u{2} 東京"),
        ("a/", "tide read_me"),
        ("e\u{301}", "tidal"),
    ];
    let keys = [vec![json!("9:30"), json!(["é", 2])], vec![json!("14:00"), Value::Null]];
    [
        page_files(&pages.map(|(path, text)| (path.to_owned(), text.to_owned())).into()),
        table_files(&keys, 2, 1),
    ]
    .concat()
}

fn calls() -> Vec<(Plan, Value)> {
    vec![
        (search_plan(), json!({"query": "tide CAFE 東京 tid", "limit": 10})),
        (read_plan(), json!({"url": "/"})),
        (read_plan(), json!({"url": "/é"})),
        (list_plan(), json!({"limit": 2})),
        (list_plan(), json!({"prefix": "/a", "limit": 9})),
        (Plan::Table(table_plan(&[Match::Min, Match::Equals])), json!({"p0": "9:00", "p1": "E", "limit": 9})),
        (Plan::Table(table_plan(&[])), json!({"offset": 1, "limit": 9})),
    ]
}

fn damaged_site() -> impl Strategy<Value = Vec<File>> {
    let sound = site();
    (0..sound.len()).prop_flat_map(move |place| {
        let sound = sound.clone();
        damaged(Just(sound[place].1.clone())).prop_map(move |content| {
            let mut site = sound.clone();
            site[place].1 = content;
            site
        })
    })
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_damaged_file_gives_an_error_or_a_small_answer(site in damaged_site()) {
        for (plan, input) in calls() {
            let Ok(answer) = call(&plan, input.clone(), &site) else { continue };
            prop_assert!(answer.len() < 2000, "{}", answer);
            // A table's rows pass through as text, which the caller parses.
            if !matches!(plan, Plan::Table(_)) {
                let answer: Value = serde_json::from_str(&answer).unwrap();
                prop_assert!(answer["items"].as_array().map(|items| items.len() as u64) <= input["limit"].as_u64());
            }
        }
    }

    #[test]
    fn no_input_is_taken_for_damage((plan, mut input) in select(calls()), place in 0..3usize, odd in json()) {
        input.as_object_mut().unwrap().values_mut().skip(place).take(1).for_each(|value| *value = odd.clone());
        match call(&plan, input, &site()) {
            Ok(answer) => prop_assert!(serde_json::from_str::<Value>(&answer).is_ok(), "{}", answer),
            Err(stop) => prop_assert!(matches!(stop, Stop::Input(_)), "{:?}", stop),
        }
    }
}
