use proptest::prelude::*;
use toolpage_testing::{damaged_text, seeded};

use super::parse::parse;
use super::samples::soup;
use super::{Element, Tag, select};

/// Checks that each node's descendants are its children and theirs, and gives their number.
fn size(element: Element<'_>) -> usize {
    let count = element.children().map(|child| 1 + size(child)).sum();
    assert_eq!(element.descendants().len(), count);
    count
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn elements_nest_and_know_their_tags(source in damaged_text(soup())) {
        let document = parse(&source);
        size(document.root());
        for element in document.root().descendants().filter(|element| element.tag() != Tag::Text) {
            let tag = source[element.source_start()..element.content_range().start].to_ascii_lowercase();
            let name = format!("<{}", element.text());
            prop_assert!(tag.replace('\0', "\u{fffd}").starts_with(&name) && tag.ends_with('>'), "{:?}", tag);
        }
    }

    /// Selectors are matched by another parser, and meet our elements by their positions alone.
    #[test]
    fn another_parser_finds_the_same_elements(source in damaged_text(soup())) {
        let (document, theirs) = (parse(&source), select(&source, &["*".parse().ok()]));
        let ours = document.root().descendants().filter(|element| element.tag() != Tag::Text);
        prop_assert_eq!(&ours.map(Element::source_start).collect::<Vec<_>>(), &theirs[0].0);
    }
}
