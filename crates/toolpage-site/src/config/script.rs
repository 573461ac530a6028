//! A script tool's module, checked for the faults that would otherwise show only in a visitor's browser.

use super::{Fault, Key};
use crate::Error;
use crate::sources::{Text, find_one};

const QUOTES: [char; 3] = ['"', '\'', '`'];

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// The length of the string or regular expression that `code` starts with. Only a template spans lines.
fn literal_length(code: &str, closer: char) -> usize {
    let mut is_escaped = false;
    let end = code[1..].find(|c| {
        let ends = !is_escaped && (c == closer || c == '\n' && closer != '`');
        is_escaped = !is_escaped && c == '\\';
        ends
    });
    end.map_or(code.len(), |end| end + 2)
}

/// Words, literals and single marks, without comments.
fn tokens(mut code: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    while let Some(first) = code.chars().next() {
        let until = |closer: &str| code[2..].find(closer).map_or(code.len(), |end| end + 2 + closer.len());
        let follows_value = || {
            tokens.last().is_some_and(|last| {
                *last != "return" && last.ends_with(|c| is_word(c) || c == ')' || c == ']')
            })
        };
        let (length, counts) = match first {
            _ if code.starts_with("//") => (until("\n"), false),
            _ if code.starts_with("/*") => (until("*/"), false),
            '/' if !follows_value() => (literal_length(code, first), true),
            _ if QUOTES.contains(&first) => (literal_length(code, first), true),
            _ if is_word(first) => (code.find(|c| !is_word(c)).unwrap_or(code.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(counts.then_some(&code[..length]));
        code = &code[length..];
    }
    tokens
}

fn relative_import<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    (0..tokens.len()).find_map(|place| match tokens[place..] {
        ["import", "(", name, ..] | ["import" | "from", name, ..] => {
            let name = name.strip_prefix(QUOTES)?.trim_end_matches(QUOTES);
            (name.starts_with("./") || name.starts_with("../")).then_some(name)
        }
        _ => None,
    })
}

pub fn read(name: &str, key: Key<'_>) -> Result<String, Error> {
    let path = find_one(name, &key.place())?;
    if !path.extension().is_some_and(|kind| kind == "js" || kind == "mjs") {
        return Err(key.error(Fault::NotJavaScript));
    }
    let text = Text::read(&path)?;
    let tokens = tokens(text.all());
    if let Some(name) = relative_import(&tokens) {
        return Err(text.place(text.line_of(name, 0)).error(Fault::RelativeImport(name.into())));
    }
    // The tokens are approximate, so only a script that nowhere has the words is refused.
    if !["export", "default"].iter().all(|word| text.all().contains(word)) {
        return Err(text.place(1).error(Fault::NoDefaultExport));
    }
    Ok(text.all().to_owned())
}
