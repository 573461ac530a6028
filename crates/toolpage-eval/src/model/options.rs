//! What keeps `genai` from changing a request in ways that nobody asked for.

use genai::chat::{CacheControl, ChatOptions, ReasoningEffort};

use super::provider::Provider;
use super::{ModelName, variable};

/// Anthropic wants a limit. Its own clients refuse over 21,333 for an answer that is not streamed, and `genai`
/// would ask for up to 128,000.
const ANTHROPIC_MAX_TOKENS: u32 = 16_000;
/// Whom OpenAI is to bill, where a key has several.
const OPENAI_ACCOUNT: [(&str, &str); 2] =
    [("OpenAI-Organization", "OPENAI_ORG_ID"), ("OpenAI-Project", "OPENAI_PROJECT_ID")];

/// Without an effort, `genai` takes the end of a name like `qwen3-max` for one. Each effort here sends nothing.
pub(super) fn for_model(model: &ModelName, key: Option<&str>) -> ChatOptions {
    let mut options = ChatOptions::default().with_capture_raw_body(true);
    match model.provider {
        Provider::OpenAi => {
            options.reasoning_effort = Some(ReasoningEffort::Budget(0));
            // Nor does this. Without it, `genai` turns the prompt cache of newer models off.
            options.cache_control = Some(CacheControl::Ephemeral5m);
            let account = OPENAI_ACCOUNT.iter().filter_map(|(header, name)| Some((*header, variable(name)?)));
            options.extra_headers = Some(account.collect::<Vec<_>>().into());
        }
        Provider::Anthropic => {
            // It would stop Claude from thinking, and no name of Claude's ends like an effort.
            options.reasoning_effort = (!model.name.contains("claude")).then_some(ReasoningEffort::Zero);
            options.max_tokens = Some(ANTHROPIC_MAX_TOKENS);
        }
        Provider::Gemini => options.reasoning_effort = Some(ReasoningEffort::Zero),
        Provider::Ollama => {
            options.extra_headers = key.map(|key| ("Authorization", format!("Bearer {key}")).into());
        }
    }
    options
}
