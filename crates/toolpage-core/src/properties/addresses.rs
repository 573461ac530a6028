use std::net::Ipv4Addr;

use proptest::prelude::*;
use toolpage_testing::{damaged_text, seeded};
use url::Url;

use crate::address::{is_link_local, names_loopback, origin_of, parse_origin, parse_web};
use crate::claims::folders_above;

const TYPED: &str = "(https?://)?(localhost|[a-z]{1,5}\\.example|127\\.0\\.0\\.1|\\[::1\\])(:[1-9][0-9]{0,3})?(/[a-z.]{0,4}){0,8}(\\?a=/b)?";

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn what_is_accepted_is_on_the_web_and_reads_back_the_same(text in prop_oneof![TYPED, damaged_text(TYPED)]) {
        match parse_web(&text) {
            Ok(url) => {
                prop_assert!(matches!(url.scheme(), "http" | "https") && url.has_host());
                prop_assert_eq!(&parse_web(url.as_str()).unwrap(), &url);
                let origin = origin_of(&url);
                prop_assert!(origin.contains('*') || parse_origin(&origin).as_ref() == Ok(&origin));
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }

    #[test]
    fn an_address_is_judged_alike_in_every_spelling(head in prop_oneof![Just([169, 254]), Just([127, 0]), any::<[u8; 2]>()], c: u8, d: u8) {
        let ip = Ipv4Addr::new(head[0], head[1], c, d);
        let number = ip.to_bits();
        for host in [format!("{ip}"), format!("{ip}."), format!("{number}"), format!("{number:#x}"), format!("[::ffff:{ip}]")] {
            let url = parse_web(&format!("http://{host}/")).unwrap();
            prop_assert_eq!((is_link_local(&url), names_loopback(&url)), (head == [169, 254], head[0] == 127 || number == 0));
        }
    }

    #[test]
    fn the_folders_above_a_page_are_few_and_lead_to_the_top(text in damaged_text(TYPED)) {
        let page = Url::parse(&format!("https://a.example/{text}")).unwrap();
        let top = page.join("/").unwrap();
        let folders = folders_above(&page, &top);
        prop_assert!(folders.len() <= 5 && folders.last() == Some(&top));
        let path = format!("{}/", page.path());
        prop_assert!(folders.iter().all(|folder| folder.origin() == top.origin() && path.starts_with(folder.path())));
    }
}
