use std::collections::{BTreeSet, HashMap};

use toolpage_core::Tool;
use toolpage_core::names::own_name;

use crate::evidence::Registered;
use crate::text::quoted;
use crate::text::words::{self, is_form_in, stem};
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "overlapping-tools",
    severity: Severity::Warning,
    basis: Basis::Heuristic,
    check: Check::Toolset(check),
    what: "Two tools of a page are described in the same words, or nearly.",
    why: "A model has nothing to choose between them by, so it will often take the wrong one.",
    fix: "Merge them, or say in each description what sets it apart.",
    bad: "register({ name: 'search_products', description: 'Searches the catalogue by keyword.' });
register({ name: 'find_items', description: 'Search the catalogue by a keyword.' });",
    good: "register({ name: 'search_products', description: 'Searches the catalogue by keyword.' });",
};

const SYNONYMS: [(&str, &str); 3] =
    [("search", "search find lookup query"), ("get", "get fetch retrieve return"), ("item", "item product")];
const DECISIVE: &str = "all every only not without first last next previous";
/// A tool is compared with the latest few that share one of its rarest words, which keeps the cost linear.
const RAREST: usize = 4;
const LATEST: usize = 8;

struct Gist<'a> {
    tool: &'a Tool,
    name: BTreeSet<String>,
    description: BTreeSet<String>,
    is_foreign: bool,
}

fn meanings(words: Vec<String>) -> BTreeSet<String> {
    let meaning = |word: &String| {
        let common = SYNONYMS.iter().find(|(_, list)| is_form_in(list, word));
        common.map_or(stem(word), |(common, _)| common).to_owned()
    };
    words.iter().map(meaning).collect()
}

impl<'a> Gist<'a> {
    fn new(tool: &'a Tool) -> Self {
        let (name, description) =
            (meanings(words::of_name(&tool.name)), meanings(words::telling(&tool.description)));
        Self { tool, name, description, is_foreign: words::is_foreign(&tool.description) }
    }

    /// Whether the description has a word that the other lacks, and that decides: a number, or a part of this name alone.
    fn stands_apart(&self, other: &Self) -> bool {
        // As "get_team_members" is beside "get_teams".
        let is_narrower =
            other.name.len() > 1 && self.name.len() > other.name.len() && self.name.is_superset(&other.name);
        let is_named = |word: &String| {
            self.name.difference(&other.name).any(|part| word.starts_with(part) || part.starts_with(word))
        };
        is_narrower
            || self
                .description
                .difference(&other.description)
                .any(|word| word.contains(char::is_numeric) || is_form_in(DECISIVE, word) || is_named(word))
    }

    fn is_near(&self, other: &Self) -> bool {
        let shared = self.description.intersection(&other.description).count();
        let all = self.description.len() + other.description.len() - shared;
        // As with "celsius_to_kelvin" and "kelvin_to_celsius", where the order is the meaning.
        let is_reversed = self.name == other.name && self.name.contains("to");
        let digits = |gist: &Self| own_name(&gist.tool.name).replace(|c: char| !c.is_ascii_digit(), "");
        let are_numbered =
            || !digits(self).is_empty() && !digits(other).is_empty() && digits(self) != digits(other);
        let is_alike = shared * 4 >= all * 3 && !self.is_foreign && !other.is_foreign;
        is_alike && !(is_reversed || are_numbered() || self.stands_apart(other) || other.stands_apart(self))
    }
}

fn check(tools: &[Registered], findings: &mut Findings<'_>) {
    let gists: Vec<_> = tools.iter().map(|each| Gist::new(&each.tool)).collect();
    let mut counts = HashMap::<_, usize>::new();
    gists.iter().flat_map(|gist| &gist.description).for_each(|word| *counts.entry(word).or_default() += 1);
    let (mut by_text, mut by_word) = (HashMap::new(), HashMap::<_, Vec<&Gist<'_>>>::new());
    for gist in &gists {
        let mut rarest: Vec<_> = gist.description.iter().filter(|word| counts[word] > 1).collect();
        rarest.sort_by_key(|word| counts[word]);
        rarest.truncate(RAREST);
        // Twins in frames are a matter of names.
        let is_other = |other: &&Gist<'_>| own_name(&other.tool.name) != own_name(&gist.tool.name);
        let same = Some(*by_text.entry(gist.tool.description.trim()).or_insert(gist)).filter(is_other);
        let candidates = rarest
            .iter()
            .filter_map(|word| by_word.get(word))
            .flat_map(|list| list.iter().rev().take(LATEST));
        let near = || candidates.copied().filter(is_other).find(|other| gist.is_near(other));
        if let Some((other, how)) = same.map(|other| (other, "")).or_else(|| Some((near()?, "nearly "))) {
            findings
                .say(format!("Its description is {how}the same as that of {}.", quoted(&other.tool.name)))
                .tool(&gist.tool.name);
        }
        rarest.into_iter().for_each(|word| by_word.entry(word).or_default().push(gist));
    }
}

#[test]
fn fires_and_spares_near_misses() {
    use crate::rules::testing::*;
    let pair = |[a, b]: [(&str, &str); 2]| {
        site([page("/", [a, b].map(|(name, text)| json!({"name": name, "description": text})))])
    };
    check(
        &RULE,
        &pair([("a", "返回菜单"), ("b", "返回菜单")]),
        &[r#"Its description is the same as that of "a"."#],
    );
    check(
        &RULE,
        &pair([
            ("search_products", "Searches the catalogue for products by keyword."),
            ("find_items", "Find items in the shop catalogue by a keyword."),
        ]),
        &[r#"Its description is nearly the same as that of "search_products"."#],
    );
    for tools in [
        [
            ("light_on", "Turns the main ceiling light of one living room on."),
            ("light_off", "Turns the main ceiling light of one living room off."),
        ],
        [("c_to_k", "Converts Celsius to Kelvin."), ("k_to_c", "Converts Kelvin to Celsius.")],
        [
            ("add", "Pone un producto en la cesta de la compra del cliente."),
            ("drop", "Borra un producto en la cesta de la compra del cliente."),
        ],
        [
            ("door1", "Opens the first mystery door. Only one door on each floor is real."),
            ("door2", "Opens the second mystery door. Only one door on each floor is real."),
        ],
        [
            ("remove_item", "Removes an item from the shopping cart."),
            ("clear_cart", "Removes all items from the shopping cart."),
        ],
        [("pay", "Pays."), ("pay~abc", "Pays.")],
    ] {
        check(&RULE, &pair(tools), &[]);
    }
}
