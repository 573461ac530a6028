//! What a tool does, going by its name and by how its description starts.

use toolpage_core::Tool;
use toolpage_core::names::own_name;

use super::words::{self, first_sentence, is_form_in, is_in};

/// Verbs that change nothing.
pub const READS: &str =
    "get list search find read fetch lookup look retrieve return query count describe calculate";
/// Verbs that change something.
pub const WRITES: &str = "add create delete remove update set save send submit post edit write insert clear reset \
    cancel book buy pay purchase charge transfer place reserve upload publish subscribe unsubscribe mark checkout";
/// Verbs that bring a person to a task, and leave it undone.
const LEADS: &str =
    "open navigate go take redirect show display start begin initiate launch prepare prefill pre";
const STAGES: &str = "form page dialog modal screen flow process wizard view window";

/// The words of a tool's name, without a namespace such as `shop.`.
pub fn name_words(tool: &Tool) -> Vec<String> {
    words::of_name(own_name(&tool.name).rsplit('.').next().unwrap_or_default())
}

/// Whether the description's first word of any meaning is one of `verbs`.
pub fn starts_with(tool: &Tool, verbs: &str) -> bool {
    words::telling(first_sentence(&tool.description)).first().is_some_and(|word| is_form_in(verbs, word))
}

/// Whether a later clause of the description starts with one of `verbs`.
pub fn goes_on_to(tool: &Tool, verbs: &str) -> bool {
    let words = words::of_text(&tool.description.replace([',', '.', ';'], " and "));
    words.windows(2).any(|pair| is_in("and then also it will", &pair[0]) && is_form_in(verbs, &pair[1]))
}

/// Whether the description says that the tool opens a form or a page, and no more.
pub fn only_leads_on(tool: &Tool) -> bool {
    starts_with(tool, LEADS)
        && words::of_text(first_sentence(&tool.description)).iter().any(|word| is_in(STAGES, word))
        && !goes_on_to(tool, WRITES)
        && !goes_on_to(tool, "complete confirm finish finalize")
}
