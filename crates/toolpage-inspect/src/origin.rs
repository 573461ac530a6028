//! How a page was opened, so that a command can open it again.

use std::sync::Arc;

use toolpage_host::Target;
use url::Url;

pub(crate) struct Origin {
    target: Option<Target>,
    /// Where that led.
    first_url: String,
}

impl Origin {
    pub fn new(target: Option<Target>, first_url: String) -> Arc<Self> {
        Arc::new(Self { target, first_url })
    }

    /// What to give as `PAGE` to get to `url`. A local folder's server is gone with this process.
    pub fn name_of(&self, url: &str) -> String {
        let relative = || Url::parse(&self.first_url).ok()?.make_relative(&Url::parse(url).ok()?);
        match &self.target {
            Some(target) if url == self.first_url => target.to_string(),
            Some(Target::Local { root, file, .. }) if let Some(relative) = relative() => {
                let is_same_file = relative.is_empty() || relative.starts_with(['?', '#']);
                let path = if is_same_file { format!("{file}{relative}") } else { relative };
                root.join(path.trim_start_matches('/')).display().to_string()
            }
            _ => url.to_owned(),
        }
    }
}
