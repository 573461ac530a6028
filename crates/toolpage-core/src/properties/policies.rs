use proptest::prelude::*;
use toolpage_testing::{damaged_text, seeded};
use url::Url;

use crate::csp::obstacles;
use crate::permissions::{Container, Document};

const SECURITY_POLICY: &str = "((default|script|connect|img)-src(-elem)?( ('self'|'none'|'wasm-unsafe-eval'|\\*|https:|(https://)?(\\*\\.|a\\.)example(:443)?(/js/)?)){0,3}; ){0,4}";
const OWN: &str = "https://a.example";
const OTHER: &str = "https://b.example";

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn security_policies_add_up_whatever_their_case(first in damaged_text(SECURITY_POLICY), second in SECURITY_POLICY) {
        let site = Url::parse(OWN).ok();
        let found = |policies: &str| obstacles(policies, site.as_ref());
        prop_assert_eq!(found(&format!("{first},{second}").to_ascii_uppercase()), [found(&first), found(&second)].concat());
    }

    #[test]
    fn following_the_advice_clears_a_security_policy(policy in SECURITY_POLICY) {
        prop_assert_eq!(obstacles(&policy.replace(';', " 'self' 'wasm-unsafe-eval';"), None), []);
    }

    #[test]
    fn an_origin_that_the_attribute_does_not_name_gets_no_tools(allow in damaged_text("(camera; )?tools( 'self'| 'src'| https://c\\.example| https://b\\.example\\.c){0,3}")) {
        prop_assume!(!allow.contains('*'));
        let container = Container { allow, source: "https://c.example/".to_owned() };
        let is_named = |word: &str| Url::parse(word).is_ok_and(|url| url.origin().ascii_serialization() == OTHER);
        let expected_at_most = container.allow.split([' ', ';', '\n', '\r', '\t', '\x0c']).any(is_named);
        let document = Document { origin: OWN, header: None };
        prop_assert!(document.delegates(OWN, &container, OTHER) <= expected_at_most);
    }

    #[test]
    fn a_header_only_takes_away(header in damaged_text("(camera=\\(\\), )?tools=\\((self |\"https://(\\*|b)\\.example(:\\*)?\" ){0,2}\\)"), allow in "(tools( \\*| 'self')?)?") {
        let container = Container { allow, source: OTHER.to_owned() };
        for origin in [OWN, OTHER, "null"] {
            let verdict = |header| Document { origin: OWN, header }.delegates(OWN, &container, origin);
            prop_assert!(verdict(Some(&header)) <= verdict(None));
            prop_assert!(!verdict(Some("tools=()")));
        }
    }
}
