//! Firefox's command line and preferences.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};
use url::Url;

use super::Launch;
use super::profile::Profile;

/// Where to connect, if this is the line of its error output in which Firefox says so.
pub(super) fn address(line: &str) -> Option<Url> {
    let (_, address) = line.split_once("WebDriver BiDi listening on ")?;
    Url::parse(address.trim()).ok()?.join("/session").ok()
}

pub(super) fn arguments(launch: &Launch, profile: &Path, shown: Option<&Url>) -> Vec<OsString> {
    let ours = ["--remote-debugging-port", "0", "--no-remote"]
        .into_iter()
        .chain((!launch.headed).then_some("--headless"));
    let given = launch.arguments.iter().map(String::as_str).chain(shown.map(Url::as_str));
    ours.map(Into::into).chain(["--profile".into(), profile.into()]).chain(given.map(Into::into)).collect()
}

/// Firefox adds its own set for automation, which turns off updates, telemetry and first-run pages.
pub(super) fn write_preferences(profile: &Profile) -> io::Result<()> {
    let preferences = json!({
        // A command whose document went away must not be run again in the next.
        "remote.retry-on-abort": false,
        // A tool has no user gesture to open a tab with, and its tab may not be in front.
        "dom.disable_open_during_load": false,
        "dom.min_background_timeout_value": 0,
        "dom.min_background_timeout_value_without_budget_throttling": 0,
        "dom.timeout.enable_budget_timer_throttling": false,
        "layout.throttled_frame_rate": 60,
        "layout.testing.top-level-always-active": true,
        // Documents that live outside any frame, where their tools and requests could not be followed.
        "browser.sessionhistory.max_total_viewers": 0,
        "network.prefetch-next": false,
        "dom.security.https_first": false,
        // Lets the bridge see which call an `await` belongs to.
        "javascript.options.asyncstack_capture_debuggee_only": false,
        // Screens of Firefox's own, which would pause a page or hide its text.
        "print.enabled": false,
        "devtools.jsonview.enabled": false,
        // Services that a host of tools has no use for.
        "browser.startup.page": 0,
        "browser.newtabpage.enabled": false,
        "browser.newtab.preload": false,
        "browser.aboutwelcome.enabled": false,
        "browser.shell.checkDefaultBrowser": false,
        "browser.cache.disk.enable": profile.is_kept,
        "browser.sessionstore.resume_from_crash": false,
        "app.normandy.enabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "datareporting.healthreport.uploadEnabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "network.proxy.failover_direct": false,
        "browser.download.folderList": 2,
        "browser.download.dir": profile.scratch,
    });
    let line = |(name, value): (&String, &Value)| format!("user_pref({}, {value});\n", json!(name));
    fs::create_dir_all(&profile.folder)?;
    fs::write(
        profile.folder.join("user.js"),
        preferences.as_object().into_iter().flatten().map(line).collect::<String>(),
    )
}
