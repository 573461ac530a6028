//! `login`: a person signs in to a site in a window, and a named profile keeps the login.

use serde_json::json;
use toolpage_core::address::parse_web;
use toolpage_host::{Browser, Error, Home};

use crate::cli::failure::Failure;
use crate::cli::flags::{BrowserFlags, HostFlags};
use crate::cli::output::Output;
use crate::cli::prompt::Prompt;
use crate::cli::settings::Settings;
use crate::cli::signals;

pub async fn run(
    url: &str,
    profile: String,
    program: BrowserFlags,
    home: &Home,
    output: &Output,
) -> Result<(), Failure> {
    let url = parse_web(url).map_err(Error::from)?;
    let flags = HostFlags { program, headed: true, profile: Some(profile.clone()), ..HostFlags::default() };
    let interruption = signals::interruption();
    let browser = Browser::show(&Settings::resolve(&flags, home)?.launch, &url).await.map_err(Error::from)?;
    let mut prompt = Prompt::default();
    tokio::select! {
        Some(_) = prompt.line("Sign in, then close the window or press Enter here.\n") => {}
        () = browser.ended() => {}
        () = interruption.cancelled() => {}
    }
    browser.close().await;
    output.print(&json!({"profile": profile}), || {
        Some(format!("The profile is saved. Use it with --profile {profile}."))
    });
    Ok(())
}
