use proptest::prelude::*;
use toolpage_testing::{awkward_text, damaged_text, seeded};
use url::Url;

use super::*;

/// Tries every length for each `*`.
fn matches_slowly(pattern: &[u8], path: &[u8]) -> bool {
    match pattern {
        [] => true,
        b"$" => path.is_empty(),
        [b'*', rest @ ..] => (0..=path.len()).any(|skipped| matches_slowly(rest, &path[skipped..])),
        [first, rest @ ..] => path.first() == Some(first) && matches_slowly(rest, &path[1..]),
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn patterns_match_as_trying_everything_does(pattern in "[ab*$]{0,6}", path in "[ab$]{0,7}") {
        prop_assert_eq!(matches(&pattern, &path), matches_slowly(pattern.as_bytes(), path.as_bytes()));
    }

    #[test]
    fn a_path_as_written_covers_its_address(path in "(/[a-c é語~%'{^|]{0,4}[a-c]){1,2}", end in "\n|\r|\r\n") {
        let robots = Robots::read(&format!("User-agent: *{end}Disallow: {path}{end}"));
        prop_assert!(!robots.allows(Url::parse("https://a.test").unwrap().join(&path).unwrap().path()));
        prop_assert!(robots.allows("/other"));
    }

    #[test]
    fn one_spelling_stays(text in awkward_text()) {
        prop_assert_eq!(normalised(&normalised(&text)), normalised(&text));
    }

    #[test]
    fn a_damaged_file_has_no_more_rules_than_lines(
        text in damaged_text(Just("User-agent: *\nUser-agent: toolpage\nUser-agent: *\nDisallow: /é*%41$\nAllow: /\n".to_owned())),
    ) {
        prop_assert!(Robots::read(&text).rules.len() <= text.to_lowercase().matches("allow").count());
    }
}
