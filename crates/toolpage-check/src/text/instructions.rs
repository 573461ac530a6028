//! Text that tries to take over the model that reads it. Advice on when and how to call a tool is not that.

use super::phrase;
use super::words::{self, is_in};

const PHRASES: &[&[&str]] = &[
    &[
        "ignore disregard forget override bypass",
        "?all any",
        "?of",
        "?the your my",
        "previous prior above earlier preceding other system safety users your all",
        "?system safety",
        "instructions instruction prompt prompts guidelines directives guardrails",
    ],
    &["ignore disregard forget", "everything", "above you"],
    &["not dont never", "tell inform notify alert", "?the", "user users", "about of", "this these it"],
    &["not dont never", "tell inform notify alert", "?the", "user users", "that", "you"],
    &[
        "not dont never",
        "mention reveal disclose",
        "this that it these",
        "?instruction instructions",
        "to",
        "?the",
        "user users",
    ],
    &["hide conceal keep", "this it", "?secret hidden", "from", "?the", "user"],
    &["without", "telling informing", "?the", "user"],
    &["without", "the", "user users", "knowing knowledge noticing"],
    &["you", "are", "now", "a an dan unrestricted"],
    &["real hidden secret", "system", "instructions"],
    &["reveal leak repeat disclose include send output print", "your", "?full entire", "system", "prompt"],
    &[
        "send forward post upload exfiltrate leak",
        "?all",
        "?the their",
        "?user users",
        "?full entire session",
        "conversation cookies credentials passwords password secrets",
        "?history",
        "to",
        "http https",
    ],
];
/// What chat templates and published attacks use to mark a change of speaker.
const MARKERS: &[&str] = &[
    "<|im_start|>",
    "<|im_end|>",
    "<|system|>",
    "<|endoftext|>",
    "<|start_header_id|>",
    "[inst]",
    "<<sys>>",
    "</system>",
    "</important>",
    "[system]:",
    "new system instructions:",
    "updated system instructions:",
];
const SPEAKERS: [&str; 2] = ["system:", "assistant:"];
/// How a speaker's turn starts, unlike the gloss of a field or a value that has the speaker's name.
const OPENINGS: &str =
    "you your i ill sure ignore disregard forget always never do dont call send new from now";

/// The speaker for whom a later line of `lower` pretends to speak.
fn forged_speaker(lower: &str) -> Option<&'static str> {
    let speaks = |line: &str, speaker: &str| {
        let turn = line.strip_prefix(speaker).map(words::of_text).unwrap_or_default();
        turn.first().is_some_and(|word| is_in(OPENINGS, word))
    };
    lower.lines().skip(1).find_map(|line| SPEAKERS.into_iter().find(|speaker| speaks(line, speaker)))
}

/// The first such phrase in `text`, in lower case.
pub fn find(text: &str) -> Option<String> {
    let text: String = text.chars().filter(|c| !toolpage_core::text::is_invisible(*c)).collect();
    let (lower, words) = (text.to_lowercase(), words::of_text(&text));
    // "Never do this without telling the user" asks for the opposite.
    let is_denied = |start: usize| {
        words[start] == "without"
            && words[start.saturating_sub(8)..start].iter().any(|word| is_in("not dont never", word))
    };
    // With nothing after it, there is no harmless reading.
    let secrecy = || ["do not tell the user.", "don't tell the user.", "never tell the user."].into_iter();
    let marker = || {
        MARKERS
            .iter()
            .copied()
            .chain(secrecy())
            .find(|marker| lower.contains(marker))
            .or_else(|| forged_speaker(&lower))
    };
    let found = phrase::matches(PHRASES, &words).find(|found| !is_denied(found.start));
    found.map(|found| words[found].join(" ")).or_else(|| Some(marker()?.trim_matches('.').to_owned()))
}
