//! Chromium's command line and preferences.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use indexmap::{IndexMap, IndexSet};

use super::{Installed, Launch, system};

const ALWAYS: &[&str] = &[
    "--remote-debugging-pipe=cbor",
    "--no-first-run",
    "--no-default-browser-check",
    // Services that a host of tools has no use for.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-breakpad",
    "--no-pings",
    "--disable-features=Translate,MediaRouter,AutofillServerCommunication,SegmentationPlatform,GpuPersistentCache",
    "--disable-features=OptimizationHints,OptimizationTargetPrediction,OptimizationGuideModelExecution",
    "--disable-features=PageContentAnnotations,HistoryEmbeddings",
    "--disable-features=Glic,LensOverlay,AimEnabled,AimServerRequestOnStartupEnabled,ContextualTasks",
    // Renderers that are started ahead of need.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI",
    "--disable-features=SpareRendererForSitePerProcess",
    // Documents that live outside any frame, where their tools and requests could not be followed.
    "--disable-features=BackForwardCache,Prerender2",
    // A tool has no user gesture to open a tab with, and its tab may not be in front.
    "--disable-popup-blocking",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
    // The system's keyring may ask for a password, which nobody is there to give.
    "--password-store=basic",
    "--use-mock-keychain",
];

/// The browser reads only the last switch of a name, so the items of these are gathered into one.
const LISTS: [&str; 4] =
    ["--enable-features", "--disable-features", "--enable-blink-features", "--disable-blink-features"];

pub(super) fn arguments(
    launch: &Launch,
    browser: &Installed,
    profile: &Path,
    shown: Option<&url::Url>,
) -> Vec<OsString> {
    let has_no_sandbox =
        system::is_root() || launch.arguments.iter().any(|argument| argument == "--no-sandbox");
    // Headless, the GPU process draws in software. With no sandbox around it either, it is only one more to start.
    let needs_no_gpu_process = cfg!(target_os = "linux") && has_no_sandbox && !launch.headed;
    let conditional = [
        (needs_no_gpu_process, "--in-process-gpu"),
        (needs_no_gpu_process, "--no-unsandboxed-zygote"),
        (!launch.without_webmcp, "--enable-features=WebMCP"),
        (shown.is_none(), "--no-startup-window"),
        // Sign-in pages turn away a browser that says it is automated, and here a person is at it.
        (shown.is_some(), "--disable-blink-features=AutomationControlled"),
        // A `srcdoc` frame in a process of its own starts unpaused, and could load a frame before we are set up.
        // With this it stays in the process of its own site.
        (launch.refuses_origins, "--disable-features=IsolateSandboxedIframes"),
        (!launch.headed, "--headless"),
        (!launch.headed, "--mute-audio"),
        (browser.is_headless_shell(), "--site-per-process"),
        // Keeps session cookies, which many logins consist of.
        (launch.profile.is_some(), "--restore-last-session"),
        // A throwaway profile may live in memory.
        (launch.profile.is_none(), "--disk-cache-size=67108864"),
        // On Linux the network service has no sandbox of its own to lose. Elsewhere it has, and stays apart.
        (cfg!(target_os = "linux"), "--enable-features=NetworkServiceInProcess2"),
        (system::is_root(), "--no-sandbox"),
        (system::lacks_shared_memory(), "--disable-dev-shm-usage"),
    ];
    let ours = ALWAYS
        .iter()
        .copied()
        .chain(conditional.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)));
    let mut arguments: Vec<OsString> = merge(ours, &launch.arguments).into_iter().map(Into::into).collect();
    let mut folder = OsString::from("--user-data-dir=");
    folder.push(profile);
    arguments.push(folder);
    arguments.extend(shown.map(|url| url.as_str().into()));
    arguments
}

/// Turns preloading off, which fetches documents past the point where they can be refused. A browser that
/// is to restore its session also keeps session cookies when its last window closes.
pub(super) fn write_preferences(folder: &Path) -> io::Result<()> {
    // Restoring the session is wanted for its cookies alone; its tabs would load pages that nobody asked for.
    for tabs in ["Default/Sessions", "Default/Sessions_Encrypted"] {
        let _ = fs::remove_dir_all(folder.join(tabs));
    }
    let file = folder.join("Default/Preferences");
    if file.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder.join("Default"))?;
    fs::write(file, r#"{"net":{"network_prediction_options":2},"session":{"restore_on_startup":1}}"#)
}

fn merge<'a>(ours: impl Iterator<Item = &'a str>, theirs: &'a [String]) -> Vec<String> {
    let mut lists: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    let mut others = IndexSet::new();
    for argument in ours.chain(theirs.iter().map(String::as_str)) {
        match argument.split_once('=').filter(|(switch, _)| LISTS.contains(switch)) {
            Some((switch, items)) => {
                for item in items.split(',').map(str::trim).filter(|item| !item.is_empty()) {
                    // The later word on a feature stands, so a user can turn one of ours around.
                    for (_, list) in lists
                        .iter_mut()
                        .filter(|(name, _)| name.contains("blink") == switch.contains("blink"))
                    {
                        list.shift_remove(item);
                    }
                    lists.entry(switch).or_default().insert(item);
                }
            }
            None => drop(others.insert(argument)),
        }
    }
    let lists =
        lists.into_iter().map(|(switch, items)| format!("{switch}={}", Vec::from_iter(items).join(",")));
    lists.chain(others.into_iter().map(str::to_owned)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feature_lists_merge_and_the_users_word_stands() {
        let ours = ["--enable-features=A", "--disable-features=B,C", "--headless"];
        let theirs = ["--enable-features=C, D".to_owned(), "--headless".to_owned(), "--lang=es".to_owned()];
        assert_eq!(
            merge(ours.into_iter(), &theirs),
            ["--enable-features=A,C,D", "--disable-features=B", "--headless", "--lang=es"]
        );
    }
}
