//! Why a model cannot be used, or gave no answer. None of these holds a key.

use std::time::Duration;

/// The model cannot be used as it was named. Nothing has been sent.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// The name has no known provider before it.
    #[error("give PROVIDER:NAME, where PROVIDER is openai, anthropic, gemini (or google) or ollama")]
    NoProvider,
    /// The name could not reach the provider as it is.
    #[error("a model's name has no spaces, `?`, `#` or `::`")]
    OddName,
    /// The flag or variable does not hold a usable address. It is not repeated, as it may hold a key.
    #[error(
        "{0} has to be an http or https URL with no password or query, such as http://localhost:8080/v1. \
         A key goes in {1}."
    )]
    Address(&'static str, &'static str),
    /// The provider's own service needs a key.
    #[error("{0} is not set. Set it to your key, or name a local server with --base-url.")]
    NoKey(&'static str),
    /// The key could not be a header.
    #[error("{0} holds a space or another character that no key has. Set it again.")]
    OddKey(&'static str),
    /// The variable names a proxy that cannot be used.
    #[error("{0} does not name an HTTP proxy. Give it a URL such as http://proxy.example:3128, or unset it.")]
    Proxy(&'static str),
    /// There is no HTTP client to be had, as where the system has no certificates.
    #[error("no HTTP client could be made: {0}")]
    Client(String),
}

/// A request that brought no answer.
#[derive(Debug, Clone, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum ModelError {
    /// The key is missing, wrong, or not allowed this model.
    #[error("{server} refused the key ({said}). Check {variable}.")]
    Key { server: String, said: String, variable: &'static str },
    /// There is no such model at that address, or it takes no tools.
    #[error("{server} cannot run this model ({said}). {advice}")]
    NoSuchModel { server: String, said: String, advice: String },
    /// Waiting will not help.
    #[error("the account at {server} has used up its quota ({said}). Raise it, or name another model.")]
    Quota { server: String, said: String },
    /// It is still limited or overloaded after all the waiting that is allowed.
    #[error("{server} is taking no requests for now ({said}). Try later, or with fewer --jobs.")]
    Busy { server: String, said: String },
    /// Nothing listens there.
    #[error("{server} cannot be reached ({said}). Start it, or check --base-url and {variable}.")]
    Unreachable { server: String, said: String, variable: &'static str },
    /// This one request took too long.
    #[error("the model gave no answer in {0:?}. Allow more with --model-timeout.")]
    Timeout(Duration),
    /// This one request was refused, or its answer made no sense.
    #[error("{server} gave no usable answer ({said}).")]
    Request { server: String, said: String },
}

impl ModelError {
    /// Whether every other request would end the same way.
    pub fn is_lasting(&self) -> bool {
        !matches!(self, Self::Timeout(_) | Self::Request { .. })
    }

    /// Whether the person's set-up is at fault, rather than the provider's state.
    pub fn is_misuse(&self) -> bool {
        matches!(self, Self::Key { .. } | Self::NoSuchModel { .. })
    }
}
