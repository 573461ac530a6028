//! A rough reading of JavaScript, which is enough to tell code from comments and strings.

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
pub fn tokens(mut code: &str) -> Vec<&str> {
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

/// The text of a token that is a string, with its escapes as written.
pub fn unquoted(token: &str) -> Option<&str> {
    Some(token.strip_prefix(QUOTES)?.trim_end_matches(QUOTES))
}
