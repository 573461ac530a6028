use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use toolpage_testing::seeded;

use crate::tests::*;

/// Each text, and the same without case or accents.
const TEXTS: [(&str, &str); 6] = [
    ("Café", "cafe"),
    ("cafe", "cafe"),
    ("CAFE\u{301} noir", "cafe noir"),
    ("noir", "noir"),
    ("Straße", "strasse"),
    ("a\n\"b", "a\n\"b"),
];

/// A record's texts, by their places above, and its times in minutes.
type Record = (Vec<usize>, Vec<u32>);

fn clock(minutes: &u32) -> Value {
    format!("{}:{:02}", minutes / 60, minutes % 60).into()
}

fn keys((texts, times): &Record) -> Vec<Value> {
    let key = |mut values: Vec<Value>| {
        if values.len() > 1 { values.into() } else { values.pop().unwrap_or_default() }
    };
    let texts = key(texts.iter().map(|text| TEXTS[*text].0.into()).collect());
    vec![
        texts.clone(),
        texts,
        key(times.iter().map(clock).collect()),
        key(times.iter().map(|time| (*time).into()).collect()),
    ]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn filters_agree_with_a_plain_loop(
        records in vec((vec(0..TEXTS.len(), 0..3), vec(0..1440u32, 0..3)), 0..40),
        (same, holding) in (prop::option::of(0..TEXTS.len()), prop::option::of(0..TEXTS.len())),
        (earliest, latest) in (prop::option::of(0..1440u32), prop::option::of(0..1440u32)),
        (offset, limit, padding) in (0..4usize, 1..20usize, select(&[0, 6000][..])),
    ) {
        let has_exact = records.iter().any(|(texts, _)| same.is_some_and(|same| texts.contains(&same)));
        let passes = |(texts, times): &Record| {
            same.is_none_or(|same| texts.iter().any(|text| *text == same || !has_exact && TEXTS[*text].1 == TEXTS[same].1))
                && holding.is_none_or(|words| texts.iter().any(|text| TEXTS[words].1.split_whitespace().all(|word| TEXTS[*text].1.contains(word))))
                && earliest.is_none_or(|earliest| times.iter().any(|time| *time >= earliest))
                && latest.is_none_or(|latest| times.iter().any(|time| *time <= latest))
        };
        let passing: Vec<_> = (0..records.len()).filter(|number| passes(&records[*number])).collect();

        let plan = Plan::Table(table_plan(&[Match::Equals, Match::Contains, Match::Min, Match::Max]));
        let text = |place: Option<usize>| place.map(|place| TEXTS[place].0);
        let input = json!({"p0": text(same), "p1": text(holding), "p2": earliest.as_ref().map(clock), "p3": latest, "offset": offset, "limit": limit});
        let answer = value(&plan, input, &table_files(&records.iter().map(keys).collect::<Vec<_>>(), 4, padding));
        let numbers: Value = answer["items"].as_array().unwrap().iter().map(|item| item[0].clone()).collect();
        prop_assert_eq!(numbers, Value::from_iter(passing.iter().copied().skip(offset).take(limit)));
        prop_assert_eq!(&answer["total"], passing.len());
        prop_assert_eq!(&answer["next"], &json!(Some(offset + limit).filter(|next| *next < passing.len())));
    }
}
