//! Text that a pattern is likely to match. Whoever uses it checks that.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::demands::Spot;

const LONGEST_PATTERN: usize = 4096;
const LONGEST_TEXT: usize = 4096;
const PREFERRED: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890";

pub(super) struct Example(Hir);

struct Writer<'s> {
    text: String,
    /// How many bytes repetitions should still add.
    stretch: usize,
    steps: usize,
    spot: Spot<'s>,
}

impl Example {
    pub fn of(pattern: &str) -> Option<Self> {
        let pattern = Some(pattern).filter(|pattern| pattern.len() <= LONGEST_PATTERN)?;
        // The case that it is written in is the natural one.
        let pattern = pattern.strip_prefix("(?i)").unwrap_or(pattern);
        regex_syntax::parse(&without_lookarounds(pattern)).ok().map(Self)
    }

    /// The shortest text, with its repetitions stretched towards `length`.
    pub fn text(&self, length: usize, spot: Spot) -> String {
        let written = |stretch| {
            let mut writer = Writer { text: String::new(), stretch, steps: 0, spot };
            writer.write(&self.0);
            writer.text
        };
        let shortest = written(0);
        length.checked_sub(shortest.chars().count()).map_or(shortest, written)
    }
}

/// The parser knows no lookarounds. One that is repeated zero times is left out of the text.
fn without_lookarounds(pattern: &str) -> String {
    let (mut out, mut open) = (String::new(), Vec::new());
    let (mut rest, mut in_class) = (pattern, false);
    while let Some(c) = rest.chars().next() {
        let look =
            ["(?=", "(?!", "(?<=", "(?<!"].into_iter().find(|look| !in_class && rest.starts_with(look));
        let escaped = rest[c.len_utf8()..].chars().next().filter(|_| c == '\\').map_or(0, char::len_utf8);
        let (token, after) = rest.split_at(look.map_or(c.len_utf8() + escaped, str::len));
        out.push_str(if look.is_some() { "(?:" } else { token });
        match c {
            '[' | ']' => in_class = c == '[',
            '(' if !in_class => open.push(look.is_some()),
            ')' if !in_class && open.pop() == Some(true) => out.push_str("{0}"),
            _ => {}
        }
        rest = after;
    }
    out
}

fn holds(class: &Class, c: char) -> bool {
    match class {
        Class::Unicode(class) => {
            class.iter().find(|range| c <= range.end()).is_some_and(|range| range.start() <= c)
        }
        Class::Bytes(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&(c as u8))),
    }
}

impl Writer<'_> {
    fn is_spent(&self) -> bool {
        self.steps > 2 * LONGEST_TEXT || self.text.len() > LONGEST_TEXT
    }

    fn write(&mut self, hir: &Hir) {
        self.steps += 1;
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text.push_str(&String::from_utf8_lossy(&literal.0)),
            HirKind::Class(class) => self.text.extend(self.member(class)),
            HirKind::Capture(group) => self.write(&group.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.write(part)),
            HirKind::Alternation(ways) => self.write(&ways[self.spot.pick(ways.len(), self.steps)]),
            HirKind::Repetition(repeat) => {
                let is_anything = matches!(repeat.sub.kind(), HirKind::Class(class) if " a1@".chars().all(|c| holds(class, c)));
                // `Ada.*Lovelace` is written with a space in mind.
                if is_anything && repeat.min == 0 && self.stretch == 0 && self.spot.variant.is_multiple_of(2)
                {
                    return self.text.push(' ');
                }
                for count in 0..repeat.max.unwrap_or(u32::MAX) {
                    if self.is_spent() || (count >= repeat.min && self.stretch == 0) {
                        break;
                    }
                    let (before, stretch) = (self.text.len(), self.stretch);
                    self.write(&repeat.sub);
                    if count >= repeat.min {
                        self.stretch = stretch.saturating_sub((self.text.len() - before).max(1));
                    }
                }
            }
        }
    }

    fn member(&self, class: &Class) -> Option<char> {
        let mut liked = PREFERRED.chars().filter(|c| holds(class, *c));
        let later = liked.clone().nth(self.spot.pick(10, self.steps));
        later.or_else(|| liked.next()).or_else(|| (' '..='~').find(|c| holds(class, *c))).or_else(|| {
            match class {
                Class::Unicode(class) => class.iter().last().map(|range| range.start()),
                Class::Bytes(class) => class.iter().last().map(|range| range.start().into()),
            }
        })
    }
}
