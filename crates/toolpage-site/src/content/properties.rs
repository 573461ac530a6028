use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use pulldown_cmark::{Event, Options, Parser, Tag};
use toolpage_query::marked::{self, CLOSE, OPEN, ROOT};
use toolpage_testing::{awkward_text, damaged_text, seeded};

use super::{Choice, Place, extract, resolve};
use crate::html::samples::{escaped, soup};
use crate::html::{Head, Matches, open};

fn marked_text(html: &str) -> String {
    let ((source, document), none) = (open(html.as_bytes()), Matches::default());
    let head = Head::of(&document, &source.text);
    let place = Place { file: "a/b.html", base: head.base };
    extract(&document, &head, &Choice { content: &none, ignored: &none }, place).text
}

fn markdown(body: &str) -> String {
    marked_text(&format!("<h1>T</h1>{body}")).replace([OPEN, CLOSE], "").replace(ROOT, "/")
}

fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
}

/// Runs of text that would be Markdown if they were left as they are.
fn lookalikes() -> impl Strategy<Value = Vec<String>> {
    let pieces = ["<", "b>", "/", "!", "?", "[", "]", "(x)", "\\", "`", "*", "# ", "~~~", " ", "a", "\n"];
    vec(vec(select(pieces.to_vec()), 0..4).prop_map(|pieces| pieces.concat()), 0..6)
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn syntax_is_marked_in_pairs_within_lines(html in damaged_text(soup())) {
        let (text, mut is_syntax) = (marked_text(&html), false);
        for c in text.chars() {
            match c {
                OPEN | CLOSE => prop_assert_eq!(std::mem::replace(&mut is_syntax, c == OPEN), c == CLOSE),
                ROOT | '\n' => prop_assert_eq!(is_syntax, c == ROOT),
                _ => prop_assert!(c >= ' ' || c == '\t'),
            }
        }
        prop_assert!(!is_syntax && text.len() < 100 + 20 * html.len());
    }

    #[test]
    fn every_word_survives_any_nesting_once_and_in_order(
        tags in vec(select("p div h2 b em code pre sup ul ol li blockquote table tr td br dl dd a".split(' ').collect::<Vec<_>>()), 0..24),
        choices in vec((prop::bool::weighted(0.3), any::<bool>()), 24),
    ) {
        let (mut html, mut expected) = (String::new(), Vec::new());
        for (number, (tag, (is_end, has_word))) in tags.iter().zip(choices).enumerate() {
            html += &format!("<{}{tag} href=x>", if is_end { "/" } else { "" });
            if has_word {
                html += &format!("w{number}w");
                expected.push(number);
            }
        }
        let text = marked::plain(&marked_text(&format!("<h1>T</h1>{html}")));
        prop_assert_eq!(text.split('w').filter_map(|word| word.parse().ok()).collect::<Vec<usize>>(), expected, "{}", html);
    }

    #[test]
    fn text_stays_text_however_elements_divide_it(runs in lookalikes()) {
        let markdown = markdown(&runs.iter().map(|run| format!("<span>{}</span>", escaped(run))).collect::<String>());
        let mut read = String::new();
        for event in events(&markdown).skip(3) {
            match event {
                Event::Text(text) => read += &text,
                Event::Start(Tag::Paragraph) | Event::End(_) => {}
                other => prop_assert!(false, "{:?} in {:?}", other, markdown),
            }
        }
        prop_assert_eq!(read, runs.concat().split_whitespace().collect::<Vec<_>>().join(" "), "{:?}", markdown);
    }

    #[test]
    fn a_listing_reads_back_as_its_code(runs in lookalikes(), around in select(&["", "<blockquote>", "<ol start=99><li>"][..])) {
        let code = format!("x{}x", runs.join("```"));
        let markdown = markdown(&format!("{around}<pre>{}</pre>", escaped(&code)));
        let read: String = events(&markdown).skip(3).filter_map(|event| if let Event::Text(text) = event { Some(text.into_string()) } else { None }).collect();
        prop_assert_eq!(read, code + "\n");
    }

    #[test]
    fn any_address_makes_one_whole_link_in_a_cell(href in awkward_text(), base in prop::option::of(awkward_text())) {
        let Some(url) = resolve(&href, Place { file: "a/b.html", base: base.as_deref() }) else { return Ok(()) };
        let url = url.replace(ROOT, "/").replace('&', "+");
        let markdown = format!("| [a]({url}) |\n| --- |");
        let links: Vec<_> = events(&markdown).filter_map(|event| if let Event::Start(Tag::Link { dest_url, .. }) = event { Some(dest_url.into_string()) } else { None }).collect();
        prop_assert_eq!(links, [url]);
    }
}
