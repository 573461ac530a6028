//! Words, and lists of them written as one string.

use std::collections::HashSet;

use toolpage_core::names::own_name;

const FILLERS: &str = "a an the this that these it its of for to in at by with from and or is are be as tool function \
    use used uses allow allows let lets you can will user users given specific specified current currently";
/// Common in other languages of the Latin script, and no English words.
const FOREIGN: &str = "el la los las del una por para con que en de les des du une et pour avec dans der das und ein eine \
    einen mit nach zu im il di della per gli um uma dos het een van voor och att som yang dan untuk ve bir amb els";

/// Whether `word` is among the words of `list`.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Likewise in any regular form, such as "searches" for "search".
pub fn is_form_in(list: &str, word: &str) -> bool {
    let word = stem(word);
    list.split(' ').any(|listed| stem(listed) == word)
}

/// Enough of a word for its regular English forms to meet.
pub fn stem(word: &str) -> &str {
    let cut = |ending: &str| word.strip_suffix(ending).filter(|rest| rest.len() >= 3);
    let word = if word.ends_with("ss") { word } else { cut("ies").or_else(|| cut("s")).unwrap_or(word) };
    word.strip_suffix(['e', 'y']).filter(|rest| rest.len() >= 3).unwrap_or(word)
}

/// The words of prose, in lower case. An apostrophe is dropped, so "don't" is "dont".
pub fn of_text(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words of an identifier in any style, in lower case.
pub fn of_name(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in own_name(name).chars() {
        spaced
            .extend((c.is_uppercase() && (previous.is_lowercase() || previous.is_numeric())).then_some(' '));
        spaced.push(c);
        previous = c;
    }
    of_text(&spaced)
}

/// The words of prose that carry meaning.
pub fn telling(text: &str) -> Vec<String> {
    of_text(text).into_iter().filter(|word| !is_in(FILLERS, word)).collect()
}

/// The text before the first full stop, or the like.
pub fn first_sentence(text: &str) -> &str {
    let ends = [". ", ".\n", "; ", "! "].into_iter().filter_map(|end| text.find(end));
    &text[..ends.min().unwrap_or(text.len())]
}

/// Whether `text` shows signs of a language other than English.
pub fn is_foreign(text: &str) -> bool {
    let words = of_text(text);
    let signs = words.iter().filter(|word| !word.is_ascii() || is_in(FOREIGN, word)).count();
    signs * 8 > words.len()
}

/// Whether two texts share too few words for one to be an edit of the other.
pub fn are_far_apart(one: &str, other: &str) -> bool {
    let [ones, others] = [one, other].map(|text| HashSet::<_>::from_iter(of_text(text)));
    let shared = ones.intersection(&others).count();
    shared * 3 < ones.len().max(others.len()) * 2
}

#[test]
fn names_split_in_every_style() {
    for name in ["get_cart_id", "getCartID", "get-cart.id", "GetCartId~abc"] {
        assert_eq!(of_name(name), ["get", "cart", "id"], "{name}");
    }
}
