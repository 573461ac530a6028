//! Which model a person named, and where its provider is.

use std::fmt;
use std::str::FromStr;

use genai::adapter::AdapterKind;
use toolpage_core::address::{is_link_local, parse_web};
use toolpage_core::keys;
use url::Url;

use super::SetupError;

const OLLAMA_PORT: u16 = 11434;

/// A wire format, and whoever speaks it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

/// A model as a person names it: `PROVIDER:NAME`. The provider is never guessed from the name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelName {
    pub(super) provider: Provider,
    pub(super) name: String,
}

impl FromStr for ModelName {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let (provider, name) = match text.split_once(':').filter(|(_, name)| !name.is_empty()) {
            Some(("openai", name)) => (Provider::OpenAi, name),
            Some(("anthropic", name)) => (Provider::Anthropic, name),
            Some(("gemini" | "google", name)) => (Provider::Gemini, name.trim_start_matches("models/")),
            Some(("ollama", name)) => (Provider::Ollama, name),
            _ => return Err(SetupError::NoProvider),
        };
        // Gemini's go into the URL, and `genai` drops what comes before a `::`.
        let is_odd = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '?' | '#');
        if name.contains(is_odd) || name.contains("::") {
            return Err(SetupError::OddName);
        }
        Ok(Self { provider, name: name.to_owned() })
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.provider.adapter().as_lower_str(), self.name)
    }
}

impl Provider {
    pub fn adapter(self) -> AdapterKind {
        match self {
            Self::OpenAi => AdapterKind::OpenAI,
            Self::Anthropic => AdapterKind::Anthropic,
            Self::Gemini => AdapterKind::Gemini,
            Self::Ollama => AdapterKind::Ollama,
        }
    }

    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => keys::OPENAI,
            Self::Anthropic => keys::ANTHROPIC,
            Self::Gemini => keys::GEMINI,
            Self::Ollama => keys::OLLAMA,
        }
    }

    pub fn address_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_BASE_URL"],
            Self::Anthropic => &["ANTHROPIC_BASE_URL"],
            Self::Gemini => &["GOOGLE_GEMINI_BASE_URL", "GOOGLE_GENERATIVE_AI_BASE_URL"],
            Self::Ollama => &["OLLAMA_HOST"],
        }
    }

    pub fn usual_address(self) -> &'static str {
        match self {
            Self::OpenAi => "https://api.openai.com",
            Self::Anthropic => "https://api.anthropic.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::Ollama => "http://127.0.0.1:11434",
        }
    }

    /// Reads an address as the provider's own clients do, with the API's version or without.
    pub fn base_url(self, address: &str) -> Option<Url> {
        let mut url = if self == Self::Ollama && !address.contains("://") {
            let host = if address.starts_with(':') { "127.0.0.1" } else { "" };
            let mut url = Url::parse(&format!("http://{host}{address}")).ok()?;
            url.set_port(url.port().or((!address.ends_with(":80")).then_some(OLLAMA_PORT))).ok()?;
            url
        } else {
            parse_web(address).ok()?
        };
        let may_hold_key = !url.username().is_empty() || url.password().is_some() || url.query().is_some();
        if may_hold_key || url.fragment().is_some() || is_link_local(&url) {
            return None;
        }
        let path = url.path().trim_end_matches('/');
        let has_version = ["/v1", "/v1beta", "/v1alpha"].iter().any(|version| path.ends_with(version));
        url.set_path(&match self {
            Self::OpenAi if path.is_empty() => "/v1/".to_owned(),
            Self::Anthropic if !has_version => format!("{path}/v1/"),
            Self::Gemini if !has_version => format!("{path}/v1beta/"),
            Self::Ollama => format!("{}/", path.trim_end_matches("/v1").trim_end_matches("/api")),
            _ => format!("{path}/"),
        });
        Some(url)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(model: &str, address: &str, expected: Option<&str>) {
        let url = model.parse::<ModelName>().unwrap().provider.base_url(address);
        assert_eq!(url.as_ref().map(Url::as_str), expected, "{model} at {address}");
    }

    #[test]
    fn addresses_are_read_as_each_providers_clients_read_them() {
        check("openai:m", "localhost:8080", Some("http://localhost:8080/v1/"));
        check("openai:m", "https://a.test/openai", Some("https://a.test/openai/"));
        check("anthropic:m", "https://a.test/proxy", Some("https://a.test/proxy/v1/"));
        check("anthropic:m", "https://a.test/v1/", Some("https://a.test/v1/"));
        check("google:m", "https://a.test", Some("https://a.test/v1beta/"));
        check("ollama:m:8b", "box", Some("http://box:11434/"));
        check("ollama:m", ":8080", Some("http://127.0.0.1:8080/"));
        check("ollama:m", "http://localhost:1/v1", Some("http://localhost:1/"));
    }

    #[test]
    fn an_address_cannot_carry_a_key() {
        check("openai:m", "https://me:secret@a.test", None);
        check("gemini:m", "https://a.test/?key=secret", None);
    }

    #[test]
    fn no_provider_is_guessed() {
        for name in ["gpt-5", "qwen3:8b", "openai:", "openai::m::n", "gemini:m?key=1"] {
            assert!(name.parse::<ModelName>().is_err(), "{name}");
        }
    }
}
