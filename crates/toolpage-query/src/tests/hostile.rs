//! Small files and manifests that would cost far more than their size.

use super::*;
use crate::wire::Writer;

fn one_page() -> Vec<File> {
    page_files(&[("a".to_owned(), "tide".to_owned())].into())
}

fn with(mut site: Vec<File>, name: &str, content: impl Into<Vec<u8>>) -> Vec<File> {
    site.iter_mut().find(|(own, _)| own == name).unwrap().1 = content.into();
    site
}

#[test]
fn countless_empty_records_are_refused() {
    for (plan, name, record_bytes) in
        [(list_plan(), "list.bin", 3), (list_plan(), "list-0.bin", 5), (search_plan(), "en-terms.bin", 1)]
    {
        let site = with(one_page(), name, vec![0; 300_000 * record_bytes]);
        assert_eq!(call(&plan, json!({"query": "tide", "limit": 1}), &site), Err(Stop::Damaged), "{name}");
    }
}

#[test]
fn a_title_that_every_result_could_repeat_is_refused() {
    let mut block = Writer::default();
    block.bytes("a").bytes("x".repeat(10_000)).bytes("tide").number(1);
    let site = with(one_page(), "text-0.bin", block.0);
    assert_eq!(call(&search_plan(), json!({"query": "tide", "limit": 1}), &site), Err(Stop::Damaged));
}

#[test]
fn repeats_of_one_page_count_towards_what_a_search_reads() {
    let mut shard = Writer::default();
    shard.number(0).bytes("tide").bytes(vec![0; 4_000_001]).bytes(vec![0; 4_000_001]);
    let refusal =
        call(&search_plan(), json!({"query": "tide"}), &with(one_page(), "en-terms-0.bin", shard.0));
    assert!(refusal.unwrap_err().to_string().contains("too common"));
}

#[test]
fn a_plan_cannot_multiply_a_long_name_or_value() {
    let sound = table_plan(&[Match::Equals]);
    let long = table::Plan { folder: "f".repeat(2000), ..sound.clone() };
    let repeated = table::Plan { filters: [&sound.filters[..]; 2].concat(), ..sound };
    for plan in [long, repeated] {
        assert_eq!(call(&Plan::Table(plan), json!({"p0": 1}), &[]), Err(Stop::Damaged));
    }
}

#[test]
fn a_column_holds_only_keys() {
    for column in [r#"[{"a": 1}]"#, "[1, 1]", "[1] 1", "1", &"[".repeat(100_000)] {
        let site = with(table_files(&[vec![json!(1)]], 1, 0), "0-column-0.bin", column);
        assert_eq!(
            call(&Plan::Table(table_plan(&[Match::Equals])), json!({"p0": 1}), &site),
            Err(Stop::Damaged)
        );
    }
}

#[test]
fn only_equals_takes_a_long_value() {
    let long = "a ".repeat(200) + "b";
    let (site, input) = (table_files(&[vec![json!(long)]], 1, 0), json!({"p0": long}));
    assert_eq!(value(&Plan::Table(table_plan(&[Match::Equals])), input.clone(), &site)["total"], 1);
    for matching in [Match::Contains, Match::Min, Match::Max] {
        let refusal = call(&Plan::Table(table_plan(&[matching])), input.clone(), &site).unwrap_err();
        assert_eq!(refusal.to_string(), "p0 is over 256 characters. Shorten it.");
    }
}
