//! Where browsers are installed.

use std::env;
use std::path::{Path, PathBuf};

use crate::Error;

/// Fastest first: the headless shell starts in under half the time of a full browser.
const COMMANDS: &[&str] = &[
    "chrome-headless-shell",
    "chromium-headless-shell",
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "chrome",
    "google-chrome-beta",
    "google-chrome-unstable",
    "microsoft-edge-stable",
    "microsoft-edge",
    "msedge",
    "brave-browser",
    "brave",
];

/// Firefox has no WebMCP of its own and starts slowly, so it is the last choice.
const FIREFOXES: &[&str] = &[
    "firefox",
    "firefox-esr",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
];

const LINUX_PROGRAMS: &[&str] = &[
    "/usr/bin/chromium",
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/opt/brave.com/brave/brave",
];

const MAC_APPLICATIONS: &[&str] =
    &["Google Chrome", "Chromium", "Google Chrome Canary", "Microsoft Edge", "Brave Browser"];

const WINDOWS_PROGRAMS: &[&str] = &[
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Google\Chrome SxS\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"BraveSoftware\Brave-Browser\Application\brave.exe",
];

/// Packaged shell scripts and the programs behind them. The scripts cost tens of milliseconds, and set up only a desktop.
const WRAPPERS: &[(&str, &str)] = &[
    ("/usr/bin/chromium", "/usr/lib/chromium/chromium"),
    ("/usr/bin/chromium-headless-shell", "/usr/lib/chromium/chromium-headless-shell"),
    ("/usr/bin/chromium-browser", "/snap/bin/chromium"),
    ("/opt/google/chrome/google-chrome", "/opt/google/chrome/chrome"),
];

/// A browser on this machine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installed {
    /// The program that is run.
    pub path: PathBuf,
}

impl Installed {
    fn at(path: PathBuf) -> Self {
        let target = path.canonicalize().unwrap_or_default();
        let behind = WRAPPERS
            .iter()
            .find(|(script, program)| target == Path::new(script) && Path::new(program).is_file());
        Self { path: behind.map_or(path, |(_, program)| program.into()) }
    }

    /// Whether it is Firefox, as its name shows.
    pub fn is_firefox(&self) -> bool {
        self.path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("firefox"))
    }

    /// Whether it is the headless shell, which has no windows and keeps no profile.
    pub fn is_headless_shell(&self) -> bool {
        self.path.file_name().is_some_and(|name| name.to_string_lossy().contains("headless"))
    }
}

fn usual_places() -> Vec<PathBuf> {
    if cfg!(target_os = "macos") {
        let folders = [Some(PathBuf::from("/")), env::home_dir()].into_iter().flatten();
        let inside = |folder: PathBuf| {
            MAC_APPLICATIONS
                .iter()
                .map(move |name| folder.join(format!("Applications/{name}.app/Contents/MacOS/{name}")))
        };
        folders.flat_map(inside).collect()
    } else if cfg!(windows) {
        let folders =
            || ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
        WINDOWS_PROGRAMS
            .iter()
            .flat_map(|program| folders().map(move |folder| Path::new(&folder).join(program)))
            .collect()
    } else {
        LINUX_PROGRAMS.iter().map(PathBuf::from).collect()
    }
}

fn candidates() -> impl Iterator<Item = Installed> {
    let on_path = COMMANDS.iter().filter_map(|command| which::which(command).ok());
    on_path
        .chain(usual_places().into_iter().filter(|path| path.is_file()))
        .chain(FIREFOXES.iter().filter_map(|command| which::which(command).ok()))
        .map(Installed::at)
}

/// Every browser found, in order of preference.
pub fn installed() -> Vec<Installed> {
    let mut seen = std::collections::HashSet::new();
    candidates().filter(|browser| seen.insert(browser.path.canonicalize().ok())).collect()
}

pub(super) fn choose(named: Option<&Path>, needs_full_browser: bool) -> Result<Installed, Error> {
    let suits = |browser: &Installed| !(needs_full_browser && browser.is_headless_shell());
    match named {
        Some(named) => {
            let path = which::which(named).map_err(|_| Error::NoSuchBrowser(named.to_owned()))?;
            Some(Installed::at(path)).filter(suits).ok_or(Error::NeedsFullBrowser)
        }
        None => candidates().find(suits).ok_or_else(|| {
            if candidates().next().is_some() { Error::NeedsFullBrowser } else { Error::NoBrowser }
        }),
    }
}
