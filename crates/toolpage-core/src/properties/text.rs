use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use toolpage_testing::{awkward_text, json, seeded};

use crate::names::{first_twin, in_frame, is_tool_name, own_name};
use crate::portable::{LONGEST_NAME, harmless, is_plain, plain_name, starts_well};
use crate::text::{fence, imitates_us, is_invisible, is_steering, printable, quote, visible};

/// Text that is often nearly our own marker, a log's command or a fence.
pub(super) fn misleading_text() -> impl Strategy<Value = String> {
    const PIECES: [&str; 14] = [
        "[",
        "[",
        "［",
        "toolpage",
        "Tool",
        "ｐage]",
        " ",
        "##",
        "\"",
        "\r\n",
        "\u{202e}",
        "\u{200b}",
        "\u{3164}",
        "\n</untrusted-",
    ];
    vec(prop_oneof![8 => select(&PIECES[..]).prop_map(str::to_owned), 1 => awkward_text()], 0..10)
        .prop_map(|pieces| pieces.concat())
}

pub(super) fn is_all_visible(text: &str) -> bool {
    !text.contains(|c| is_steering(c) || is_invisible(c)) && !text.contains("##[")
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn printable_text_steers_no_terminal(text in misleading_text()) {
        let shown = printable(&text);
        prop_assert!(!shown.contains(|c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || c == '\u{202e}'), "{shown}");
        prop_assert_eq!(printable(&shown), &*shown);
    }

    #[test]
    fn shown_json_hides_nothing_and_keeps_its_value(text in misleading_text(), other in json()) {
        let value = json!([[text], other]);
        let written = value.to_string();
        let shown = visible(&written);
        prop_assert!(is_all_visible(&shown) && !imitates_us(&shown), "{shown}");
        prop_assert_eq!(&serde_json::from_str::<Value>(&shown).unwrap(), &value);
        prop_assert_eq!(serde_json::from_str::<Value>(&printable(&written)).unwrap(), value);
        prop_assert_eq!(serde_json::from_str::<String>(&quote(&text)).unwrap(), text);
    }

    #[test]
    fn harmless_text_is_short_and_never_passes_for_ours(text in misleading_text(), chars in 0..60_usize) {
        let shown = harmless(&text, chars);
        prop_assert!(!imitates_us(&shown) && shown.chars().count() <= 6 * chars + 1, "{shown}");
    }

    #[test]
    fn a_fence_ends_only_after_all_its_text(text in misleading_text(), secret in "[a-z]{16}") {
        let fenced = fence(&text, &secret);
        let (_, inside) = fenced.split_once(&format!("<untrusted-{secret}>\n")).unwrap();
        prop_assert_eq!(inside.split_once(&format!("\n</untrusted-{secret}>")), Some((&*text, "")));
    }

    #[test]
    fn a_frames_name_comes_apart_again(name in "[a-z_.-]{1,128}", origin in awkward_text(), twin in 0..30_usize) {
        let full = in_frame(&name, &origin, twin);
        prop_assert!(is_tool_name(&name) && !is_tool_name(&full));
        prop_assert_eq!((own_name(&full), first_twin(&full)), (&*name, &*in_frame(&name, &origin, 0)));
    }

    #[test]
    fn plain_names_are_plain_and_distinct(tools in vec("[a1._~-]{1,3}(x{50})?", 1..8)) {
        let mut taken: Vec<String> = Vec::new();
        for tool in tools {
            let name = plain_name(&tool, 0, LONGEST_NAME, |name| taken.iter().all(|other| other != name));
            prop_assert!(name.len() <= LONGEST_NAME && starts_well(&name) && name.chars().all(is_plain) && !taken.contains(&name));
            taken.push(name);
        }
    }
}
