//! How a page was opened, so that a command can open it again.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use toolpage_core::address::origin_of;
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

    /// The origin that a local folder is served at, which is another in each run.
    pub fn passing_origin(&self) -> Option<String> {
        let is_local = matches!(self.target, Some(Target::Local { .. }));
        Url::parse(&self.first_url).ok().filter(|_| is_local).map(|url| origin_of(&url))
    }

    /// What to give as `PAGE` to get to `url`. A local folder's server is gone with this process.
    pub fn name_of(&self, url: &str) -> String {
        let relative = || Url::parse(&self.first_url).ok()?.make_relative(&Url::parse(url).ok()?);
        match &self.target {
            Some(target) if url == self.first_url => target.to_string(),
            Some(Target::Local { root, file, .. }) if let Some(relative) = relative() => {
                let (path, suffix) = relative.split_at(relative.find(['?', '#']).unwrap_or(relative.len()));
                let path = percent_decode_str(path).decode_utf8_lossy();
                let path = if path.is_empty() { file } else { path.trim_start_matches('/') };
                format!("{}{suffix}", root.join(path).display())
            }
            _ => url.to_owned(),
        }
    }
}
