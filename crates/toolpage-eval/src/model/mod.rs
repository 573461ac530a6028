//! A model behind any of four wire formats. Only this module knows `genai`.

mod answer;
mod conversation;
mod error;
mod key;
mod options;
mod pace;
mod provider;
mod setback;

use std::sync::Arc;
use std::time::Duration;

use genai::chat::{ChatOptions, ChatRequest};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use reqwest::redirect;
use toolpage_browser::http::{proxied_client_builder, root_cause};
use toolpage_core::Tool;
use toolpage_core::address::origin_of;

pub use answer::{Answer, Flaw, Request, Tokens};
pub use conversation::Conversation;
pub use error::{ModelError, SetupError};
pub use provider::ModelName;

use answer::{NoAnswer, Received};
use key::Key;
use pace::Pace;
use provider::Provider;
use setback::Setback;

/// The pause before each further try, after a dropped connection or a server's own fault.
const RETRIES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
const CONNECTING: Duration = Duration::from_secs(15);

/// A model at its provider. All that share one also share its pauses.
pub struct Model {
    name: ModelName,
    /// The provider's origin, for messages.
    server: String,
    key: Key,
    key_variable: &'static str,
    client: Client,
    target: ServiceTarget,
    options: ChatOptions,
    timeout: Duration,
    pace: Pace,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// The first variable that is set, with its value, or else the first of all.
fn first_set(names: &[&'static str]) -> (&'static str, Option<String>) {
    names.iter().find_map(|name| Some((*name, Some(variable(name)?)))).unwrap_or((names[0], None))
}

impl Model {
    /// Reads the provider's key from the environment, and its address too unless one is given. Sends nothing.
    pub fn new(name: ModelName, base_url: Option<&str>, timeout: Duration) -> Result<Self, SetupError> {
        let provider = name.provider;
        let (key_variable, key) = first_set(provider.key_variables());
        let (source, address) = match base_url {
            Some(url) => ("--base-url", Some(url.to_owned())),
            None => first_set(provider.address_variables()),
        };
        let url = provider.base_url(address.as_deref().unwrap_or(provider.usual_address()));
        let url = url.ok_or(SetupError::Address(source, key_variable))?;
        let server = origin_of(&url);
        match &key {
            None if provider != Provider::Ollama && server == provider.usual_address() => {
                return Err(SetupError::NoKey(key_variable));
            }
            Some(key) if !key.bytes().all(|b| b.is_ascii_graphic()) => {
                return Err(SetupError::OddKey(key_variable));
            }
            _ => {}
        }

        let http = proxied_client_builder(url.scheme() == "https", |name| {
            variable(name).or_else(|| variable(&name.to_uppercase()))
        });
        let http = http.map_err(SetupError::Proxy)?.redirect(redirect::Policy::none());
        let failed =
            |error: &(dyn std::error::Error + 'static)| SetupError::Client(root_cause(error).to_string());
        let http =
            http.connect_timeout(CONNECTING).timeout(timeout).build().map_err(|error| failed(&error))?;
        let client = Client::builder().with_reqwest(http).build().map_err(|error| failed(&error))?;

        let options = options::for_model(&name, key.as_deref());
        // With a whole target, `genai` neither guesses a provider nor looks for a key of its own.
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(url.as_str()),
            auth: AuthData::from_single(key.as_deref().unwrap_or("none")),
            model: ModelIden::new(provider.adapter(), name.name.clone()),
        };
        Ok(Self {
            name,
            server,
            key: Key(key),
            key_variable,
            client,
            target,
            options,
            timeout,
            pace: Pace::new(),
        })
    }

    /// Its name, with its provider's.
    pub fn name(&self) -> &ModelName {
        &self.name
    }

    /// Asks for the model's next turn, and adds it to the conversation. `on_pause` hears of each back-off.
    pub async fn ask(
        &self,
        conversation: &mut Conversation,
        tools: &[Arc<Tool>],
        mut on_pause: impl FnMut(Duration),
    ) -> Result<Answer, ModelError> {
        let request = conversation.request(tools);
        let mut retries = RETRIES.into_iter();
        loop {
            let sent = self.pace.turn().await;
            match self.send(request.clone()).await {
                Ok(received) => {
                    self.pace.answered();
                    return Ok(received.add_to(conversation, &self.key));
                }
                Err(Setback::Busy(asked, error)) => on_pause(self.pace.pause(sent, asked).ok_or(error)?),
                // A server that was never there is a wrong address.
                Err(Setback::Passing(error)) if !error.is_lasting() || self.pace.has_answered() => {
                    tokio::time::sleep(retries.next().ok_or(error)?).await;
                }
                Err(Setback::Passing(error) | Setback::Final(error)) => return Err(error),
            }
        }
    }

    async fn send(&self, request: ChatRequest) -> Result<Received, Setback> {
        match self.client.exec_chat(self.target.clone(), request, Some(&self.options)).await {
            Ok(response) => Received::read(response).map_err(|empty| self.no_answer(&empty)),
            Err(genai::Error::ChatResponseGeneration { response_body, .. }) => {
                Received::salvage(&response_body)
                    .ok_or_else(|| self.no_answer(&NoAnswer { body: *response_body, stop_reason: None }))
            }
            Err(error) if setback::is_garbled_call(&error) => Ok(Received::garbled()),
            Err(error) => Err(self.setback(error)),
        }
    }
}
