//! What a failed request means: wait, try again, or give up.

use std::time::Duration;

use genai::webc;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;
use toolpage_browser::http::{retry_after, root_cause};
use toolpage_core::text::clip;

use super::answer::NoAnswer;
use super::provider::Provider;
use super::{Model, ModelError};

const LONGEST_WORDS: usize = 400;
/// These come as a 429 or a 400, like faults that do pass.
const SPENT: [&str; 5] = [
    "insufficient_quota",
    "enforced_spend_limit_reached",
    "credit balance is too low",
    "API usage limits",
    "PerDayPerProject",
];

/// Each carries the error to give if no further try is made.
pub(super) enum Setback {
    /// Every request has to wait, for this long if the provider said.
    Busy(Option<Duration>, ModelError),
    /// This request may do better a second time.
    Passing(ModelError),
    Final(ModelError),
}

/// The message in any provider's error body.
fn message(body: &Value) -> Option<&str> {
    let places = ["/error/message", "/error", "/message", "/detail", "/0/error/message"];
    places.iter().find_map(|place| body.pointer(place)?.as_str())
}

fn pause_asked(headers: &HeaderMap, body: &Value) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds =
        |count: &str, unit: f64| Duration::try_from_secs_f64(count.parse::<f64>().ok()? * unit).ok();
    let in_body = || {
        let delay = body["error"]["details"].as_array()?.iter().find_map(|it| it["retryDelay"].as_str())?;
        seconds(delay.strip_suffix('s')?, 1.0)
    };
    let in_standard_header = || {
        let text = header(RETRY_AFTER.as_str())?;
        retry_after(text).or_else(|| seconds(text, 1.0))
    };
    header("retry-after-ms")
        .and_then(|count| seconds(count, 0.001))
        .or_else(in_standard_header)
        .or_else(in_body)
}

/// Ollama answers 500 when it cannot read a model's call. Trying again would hide the model's failure.
pub(super) fn is_garbled_call(error: &genai::Error) -> bool {
    matches!(
        error,
        genai::Error::WebModelCall { webc_error: webc::Error::ResponseFailedStatus { body, .. }, .. }
            if body.contains("error parsing tool call")
    )
}

impl Model {
    fn said(&self, words: &str) -> String {
        clip(self.key.hide_in_error(words).trim_end_matches('.'), LONGEST_WORDS).into_owned()
    }

    fn unusable(&self, words: &str) -> ModelError {
        ModelError::Request { server: self.server.clone(), said: self.said(words) }
    }

    /// Some gateways answer 200 with an error in the body.
    pub(super) fn no_answer(&self, NoAnswer { body, stop_reason }: &NoAnswer) -> Setback {
        Setback::Final(match (message(body), stop_reason) {
            (None, Some(reason)) => self.unusable(&format!("it stopped for the reason {reason}")),
            (message, _) => self.unusable(message.unwrap_or("it is not in this provider's format")),
        })
    }

    /// `genai`'s own messages are not passed on: they hold whole requests and responses.
    pub(super) fn setback(&self, error: genai::Error) -> Setback {
        let genai::Error::WebModelCall { webc_error, .. } = error else {
            return Setback::Final(self.unusable("the request could not be put in this provider's format"));
        };
        match webc_error {
            webc::Error::ResponseFailedStatus { status, body, headers } => {
                self.refusal(status.as_u16(), &body, &headers)
            }
            webc::Error::Reqwest(error) => {
                let cause = root_cause(&error).to_string();
                if error.is_connect() {
                    let variable = self.name.provider.address_variables()[0];
                    let (server, said) = (self.server.clone(), self.said(&cause));
                    Setback::Passing(ModelError::Unreachable { server, said, variable })
                } else if error.is_timeout() {
                    Setback::Final(ModelError::Timeout(self.timeout))
                } else {
                    Setback::Passing(self.unusable(&cause))
                }
            }
            _ => Setback::Final(self.unusable("it is not JSON; check --base-url")),
        }
    }

    fn refusal(&self, status: u16, text: &str, headers: &HeaderMap) -> Setback {
        let body = serde_json::from_str(text).unwrap_or_default();
        let said = self.said(format!("{status} {}", message(&body).unwrap_or(text)).trim());
        let server = self.server.clone();
        let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let is_forbidden_to_retry = headers.get("x-should-retry").is_some_and(|may| may == "false");
        let no_such_model = |said| {
            let advice = match self.name.provider {
                Provider::Ollama if status == 404 => format!("Run `ollama pull {}`.", self.name.name),
                _ => "Check --model and --base-url.".to_owned(),
            };
            ModelError::NoSuchModel { server: self.server.clone(), said, advice }
        };
        Setback::Final(match status {
            _ if status == 402 || has(&SPENT) => ModelError::Quota { server, said },
            429 | 503 | 529 if !is_forbidden_to_retry => {
                return Setback::Busy(pause_asked(headers, &body), ModelError::Busy { server, said });
            }
            429 | 503 | 529 => ModelError::Busy { server, said },
            408 | 409 | 500.. if !is_forbidden_to_retry => {
                return Setback::Passing(ModelError::Request { server, said });
            }
            // Gemini answers a bad key with 400.
            _ if matches!(status, 401 | 403) || has(&["API_KEY_INVALID"]) => {
                ModelError::Key { server, said, variable: self.key_variable }
            }
            // A redirect is not followed, since the key would go along.
            300..400 | 404 | 405 => no_such_model(said),
            _ if has(&["model_not_found", "does not support tools", "not a valid model"]) => {
                no_such_model(said)
            }
            _ => ModelError::Request { server, said },
        })
    }
}
