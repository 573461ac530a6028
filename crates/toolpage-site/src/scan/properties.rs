use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
use proptest::prelude::*;
use toolpage_testing::{awkward_text, damaged, seeded};

use super::inject::{annotate_forms, head_tags, removals};
use crate::definition::{Form, Site};
use crate::html::samples::soup;
use crate::html::{Element, Head, MARK, Tag, edited, open, select};

/// The page after a build, or with no `forms` after only taking out what an earlier one put in.
fn built(page: &[u8], forms: Option<&[Form]>) -> Vec<u8> {
    let (source, document) = open(page);
    let mut edits = removals(&document, &source.text);
    if let Some(forms) = forms {
        let site = Site { origin_trial: Some("AAAA".to_owned()), ..Site::default() };
        edits.push(head_tags(&document, &Head::of(&document, &source.text), "a/b.html", &site, "loader.js"));
        let selectors: Vec<_> = forms.iter().map(|form| form.selector.parse().ok()).collect();
        // A refusal stops a real build. Here the rest of the edits are still worth a look.
        let _ = annotate_forms(&document, "a/b.html", forms, &select(&source.text, &selectors), &mut edits);
    }
    edited(page, &source.encode(edits)).concat()
}

fn form(description: &str) -> [Form; 1] {
    let (name, selector, description) = ("ask".to_owned(), "form".to_owned(), description.to_owned());
    [Form {
        name,
        selector,
        params: vec![("q".to_owned(), description.clone())],
        description,
        submits_itself: true,
    }]
}

/// A page with a form, in one of several encodings.
fn page() -> impl Strategy<Value = Vec<u8>> {
    (soup(), soup(), 0..5).prop_map(|(before, after, way)| {
        let html = format!("{before}<FORM/id=a><input\r\nname=q />{after}");
        let declared = |encoding: &'static encoding_rs::Encoding| {
            encoding.encode(&format!("<meta charset={}>{html}", encoding.name())).0.into_owned()
        };
        match way {
            0 => declared(WINDOWS_1252),
            1 => declared(SHIFT_JIS),
            2 => format!("\u{feff}{html}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            3 => format!("\u{feff}{html}").into(),
            _ => html.into(),
        }
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn only_our_bytes_are_added_and_only_once(page in prop_oneof![page(), damaged(page())], text in awkward_text()) {
        let once = built(&page, Some(&form(&text)));
        prop_assert!(built(&once, None) == page, "{:?}", String::from_utf8_lossy(&once));
        prop_assert!(built(&once, Some(&form(&text))) == once, "{:?}", String::from_utf8_lossy(&once));
    }

    #[test]
    fn the_script_is_an_element_outside_all_others(page in damaged(page())) {
        let once = built(&page, Some(&[]));
        let (source, document) = open(&once);
        let found = select(&source.text, &[format!("script[defer][{MARK}]").parse().ok()]);
        let scripts = document.root().children().filter(|child| child.tag() == Tag::Script && found[0].has(*child));
        prop_assert_eq!(scripts.count(), 1, "{:?}", source.text);
    }

    #[test]
    fn a_description_stays_the_text_of_its_attribute(text in awkward_text()) {
        // HTML has no reference for these.
        let text = text.replace(|c| matches!(c, '\0' | '\u{80}'..='\u{9f}'), "");
        let once = built(b"<meta charset=latin1><form><input name=q>", Some(&form(&text)));
        let (_, document) = open(&once);
        let described = |element: Element<'_>| {
            element.attribute("tooldescription").or(element.attribute("toolparamdescription")).map(str::to_owned)
        };
        prop_assert_eq!(document.root().descendants().filter_map(described).collect::<Vec<_>>(), [&*text, &text]);
        prop_assert_eq!(document.root().descendants().len(), 6);
    }
}
