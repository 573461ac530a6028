//! The variables that hold model providers' keys. No browser that Toolpage starts inherits them.

/// OpenAI's, and that of any server that speaks its format.
pub const OPENAI: &[&str] = &["OPENAI_API_KEY"];
/// Anthropic's.
pub const ANTHROPIC: &[&str] = &["ANTHROPIC_API_KEY"];
/// Gemini's, under each name that is in use.
pub const GEMINI: &[&str] =
    &["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_AI"];
/// That of an Ollama server that asks for one.
pub const OLLAMA: &[&str] = &["OLLAMA_API_KEY"];

/// All of them.
pub fn variables() -> impl Iterator<Item = &'static str> {
    [OPENAI, ANTHROPIC, GEMINI, OLLAMA].into_iter().flatten().copied()
}
