//! Reading a sitemap.

use html5gum::{Token, Tokenizer};

/// The addresses in a sitemap, and whether they are those of further sitemaps.
pub fn read_sitemap(xml: &[u8]) -> (Vec<String>, bool) {
    let (mut found, mut is_index, mut in_location) = (Vec::new(), false, false);
    for token in Tokenizer::new(xml).flatten() {
        match token {
            Token::StartTag(tag) => {
                is_index |= tag.name.as_slice() == b"sitemapindex";
                in_location = tag.name.as_slice() == b"loc";
            }
            // HTML takes a CDATA section for a comment.
            Token::String(text) | Token::Comment(text) if in_location => {
                found.push(
                    String::from_utf8_lossy(&text)
                        .trim()
                        .trim_start_matches("[CDATA[")
                        .trim_end_matches("]]")
                        .to_owned(),
                );
            }
            Token::EndTag(_) => in_location = false,
            _ => {}
        }
    }
    (found, is_index)
}
