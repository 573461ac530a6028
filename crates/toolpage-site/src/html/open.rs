//! From a page's bytes to its text and its tree.

use encoding_rs::Encoding;

use super::parse::parse;
use super::{Document, Source, Tag};

fn labelled(label: &str) -> Option<&'static Encoding> {
    // A declaration that can be read as ASCII cannot truly mean UTF-16, and browsers take it as UTF-8.
    Encoding::for_label_no_replacement(label.trim_matches([' ', ';', '"', '\'']).as_bytes())
        .map(Encoding::output_encoding)
}

fn declared_encoding(document: &Document) -> Option<&'static Encoding> {
    document.root().descendants().filter(|element| element.tag() == Tag::Meta).find_map(|meta| {
        let in_type = meta.attribute("content").filter(|_| meta.has("http-equiv", "content-type"));
        labelled(meta.attribute("charset").or_else(|| Some(in_type?.rsplit_once('=')?.1))?)
    })
}

/// Parses a page in the encoding that it declares.
pub fn open(bytes: &[u8]) -> (Source<'_>, Document) {
    let source = Source::decode(bytes, None);
    let document = parse(&source.text);
    // ISO-2022-JP writes all its text in ASCII's bytes.
    let reads_otherwise = |declared: &'static Encoding| !declared.is_ascii_compatible() || !bytes.is_ascii();
    match declared_encoding(&document)
        .filter(|declared| *declared != source.encoding && reads_otherwise(declared))
    {
        Some(declared) => {
            let source = Source::decode(bytes, Some(declared));
            let document = parse(&source.text);
            (source, document)
        }
        None => (source, document),
    }
}
