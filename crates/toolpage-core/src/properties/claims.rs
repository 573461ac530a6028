use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use toolpage_testing::{awkward_text, damaged, damaged_text, json, seeded};

use super::text::{is_all_visible, misleading_text};
use crate::claims::{Claims, Markup, Unreadable, header_links};
use crate::names::is_tool_name;

/// Good tools named `good`, among any other values.
fn manifest() -> impl Strategy<Value = Value> {
    let tool = (misleading_text(), json(), json()).prop_map(|(text, schema, other)| {
        [json!({"name": "good", "url": text, "parameters": schema}), other]
    });
    (vec(tool, 0..4), json()).prop_map(|(tools, other)| {
        json!({"tools": tools.concat(), "remotes": other, "entries": other, "site": {"pages": other}})
    })
}

fn page(description: &str) -> String {
    let description = description.replace('&', "&amp;").replace('"', "&quot;");
    format!(
        r#"<html lang=en><meta http-equiv=refresh content="0; url='/a'"><link rel=webmcp href=m>
        <template><form toolname=inert></template><form toolname=f tooldescription="{description}">"#
    )
}

/// A header, and the targets in it that lead to a manifest.
fn links() -> impl Strategy<Value = (String, Vec<String>)> {
    vec(("/[a-z,;\"=]{0,6}", awkward_text(), any::<bool>()), 0..5).prop_map(|links| {
        let written = links.iter().map(|(target, title, is_ours)| {
            let title = title.replace('\\', "\\\\").replace('"', "\\\"");
            format!(r#"<{target}> ; title="{title}"; rel="next {}""#, if *is_ours { "WebMCP" } else { "up" })
        });
        let header = written.collect::<Vec<_>>().join(", ");
        (header, links.into_iter().filter_map(|(target, _, is_ours)| is_ours.then_some(target)).collect())
    })
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn an_odd_entry_hides_no_other(manifest in manifest()) {
        let claims = Claims::read(manifest.to_string().as_bytes()).unwrap();
        let good = claims.tools.iter().filter(|tool| tool.name == "good").count();
        prop_assert_eq!(good, manifest["tools"].as_array().unwrap().len() / 2);
        prop_assert!(claims.tools.iter().all(|tool| is_all_visible(&(tool.signature() + &tool.place()))));
    }

    #[test]
    fn a_damaged_manifest_is_read_or_blamed_on_one_of_its_lines(file in damaged(manifest().prop_map(|json| format!("{json:#}").into_bytes()))) {
        match Claims::read(&file) {
            Ok(claims) => prop_assert!(serde_json::to_vec(&claims).unwrap().len() <= 20 * file.len()),
            Err(Unreadable::Broken(line)) => {
                prop_assert!(serde_json::from_slice::<Value>(&file).is_err());
                prop_assert!((1..=file.split(|byte| *byte == b'\n').count()).contains(&line));
            }
            Err(Unreadable::Other) => {
                prop_assert!(!serde_json::from_slice::<Value>(&file).is_ok_and(|json| json["tools"].is_array()));
            }
        }
    }

    #[test]
    fn markup_that_is_cut_short_says_less_but_nothing_else(text in awkward_text(), cut: proptest::sample::Index) {
        let description = text.replace(['\0', '\r'], "");
        let html = page(&description).into_bytes();
        let (whole, part) = (Markup::read(&html), Markup::read(&html[..cut.index(html.len())]));
        prop_assert_eq!(whole.forms.iter().map(|form| &form.description).collect::<Vec<_>>(), [&description]);
        prop_assert!(part.forms.is_empty() && whole.links.starts_with(&part.links));
    }

    #[test]
    fn damaged_markup_gives_only_usable_names(html in damaged(awkward_text().prop_map(|text| page(&text).into_bytes()))) {
        let markup = Markup::read(&html);
        prop_assert!(markup.forms.iter().all(|form| is_tool_name(&form.name)) && markup.redirect.as_deref() != Some(""));
    }

    #[test]
    fn no_quoted_text_passes_for_a_link((header, expected) in links()) {
        prop_assert_eq!(header_links(&header).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_damaged_header_gives_only_what_is_in_brackets(header in damaged_text(links().prop_map(|(header, _)| header))) {
        let is_bracketed = |target| header.contains(&format!("<{target}>"));
        prop_assert!(header_links(&header).all(is_bracketed));
    }
}
