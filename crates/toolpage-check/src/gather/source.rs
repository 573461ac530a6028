//! Finding things in the text of a page or a script.

use std::collections::HashMap;
use std::sync::OnceLock;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::evidence::Place;
use crate::seen::Locator;

const LOCATED: [&str; 6] = ["form", "input", "select", "textarea", "meta", "iframe"];
/// `js/audit/elements.ts` makes the same key from an element.
const IDENTIFYING: [&str; 7] = ["id", "name", "type", "action", "src", "http-equiv", "toolname"];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// How far from a call its tool's name may be, and how far from that name its description.
const NEAR: usize = 300;
/// A column is counted from the last mark, since a minified script is one long line.
const MARK_BYTES: usize = 1024;

pub struct Source {
    url: String,
    pub text: String,
    /// Lines and columns, with their offsets.
    marks: Vec<((u32, u32), usize)>,
    tags: OnceLock<HashMap<String, Vec<usize>>>,
    definitions: OnceLock<HashMap<String, usize>>,
}

fn positions(
    text: &str,
    ((line, column), start): ((u32, u32), usize),
) -> impl Iterator<Item = ((u32, u32), usize)> {
    text[start..].char_indices().scan((line, column), move |next, (at, c)| {
        let here = *next;
        *next = if c == '\n' { (here.0 + 1, 1) } else { (here.0, here.1 + c.len_utf16() as u32) };
        Some((here, start + at))
    })
}

impl Source {
    pub fn new(url: &str, bytes: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
        let marks = positions(&text, ((1, 1), 0)).step_by(MARK_BYTES).collect();
        Self { url: url.to_owned(), text, marks, tags: OnceLock::new(), definitions: OnceLock::new() }
    }

    /// The first position that is not `is_before`.
    fn seek(&self, is_before: impl Fn(&((u32, u32), usize)) -> bool) -> Option<((u32, u32), usize)> {
        let mark = self.marks.get(self.marks.partition_point(&is_before).saturating_sub(1))?;
        positions(&self.text, *mark).find(|position| !is_before(position))
    }

    fn place(&self, offset: usize) -> Option<Place> {
        let ((line, column), _) = self.seek(|(_, at)| *at < offset)?;
        Some(Place { url: self.url.clone(), line: Some(line), column: Some(column) })
    }

    fn around(&self, from: usize, to: usize) -> &str {
        &self.text[self.text.floor_char_boundary(from)..self.text.floor_char_boundary(to)]
    }

    /// Whether the call at `place` has `name` written out among its first arguments.
    pub fn names(&self, place: &Place, name: &str) -> bool {
        let wanted = (place.line.unwrap_or(1), place.column.unwrap_or(1));
        self.seek(|(position, _)| *position < wanted).is_some_and(|(_, at)| {
            let call = self.around(at, at + NEAR).split([';', ')']).next().unwrap_or_default();
            QUOTES.iter().any(|quote| call.contains(&format!("{quote}{name}{quote}")))
        })
    }

    /// Where `name: "…"` or `toolname: "…"` gives this name, with a description near it.
    pub fn definition(&self, name: &str) -> Option<Place> {
        let definitions = self.definitions.get_or_init(|| {
            let named = |(at, word): (usize, &str)| {
                let rest = self.around(at + word.len(), at + NEAR).trim_start_matches(QUOTES).trim_start();
                let (name, _) =
                    rest.strip_prefix(':')?.trim_start().strip_prefix(QUOTES)?.split_once(QUOTES)?;
                self.around(at.saturating_sub(NEAR), at + NEAR)
                    .contains("description")
                    .then(|| (name.to_owned(), at))
            };
            self.text.rmatch_indices("name").filter_map(named).collect()
        });
        self.place(*definitions.get(name)?)
    }

    /// The element's start tag, unless scripts have made it uncertain which one that is.
    pub fn tag(&self, locator: &Locator) -> Option<Place> {
        match self.tags.get_or_init(|| self.index_tags()).get(&locator.key)?.as_slice() {
            [only] => self.place(*only),
            all if all.len() == locator.among => self.place(*all.get(locator.index)?),
            _ => None,
        }
    }

    fn index_tags(&self) -> HashMap<String, Vec<usize>> {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let mut tags = HashMap::<_, Vec<_>>::new();
        for token in Tokenizer::new_with_emitter(&self.text, emitter).flatten() {
            let Token::StartTag(tag) = token else { continue };
            let Some(name) = LOCATED.into_iter().find(|name| name.as_bytes() == tag.name.as_slice()) else {
                continue;
            };
            let value =
                |name: &str| tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value));
            let key = IDENTIFYING
                .iter()
                .fold(name.to_owned(), |key, name| key + "\n" + &value(name).unwrap_or_default());
            tags.entry(key).or_default().push(tag.span.start);
        }
        tags
    }
}

#[test]
fn counts_columns_as_a_browser_does() {
    let text = format!("\u{feff}first\n{}😀é go({{name:'a',description:''}})", "x".repeat(3000));
    let source = Source::new("u", text.as_bytes());
    let at = |column| Place { url: "u".into(), line: Some(2), column: Some(column) };
    assert_eq!(source.definition("a"), Some(at(3009)));
    assert!(source.names(&at(3005), "a") && !source.names(&at(3020), "a"));
}
