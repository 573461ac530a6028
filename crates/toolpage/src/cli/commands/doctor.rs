//! `doctor`: says what it finds, and proves the set-up by calling a tool.

use serde::Serialize;
use serde_json::json;
use toolpage_core::text::printable;
use toolpage_host::{CallOptions, Error, Handles, Home, Host, Target, Timing, installed, is_root};

use crate::cli::failure::{Failure, UNAVAILABLE};
use crate::cli::flags::HostFlags;
use crate::cli::output::Output;
use crate::cli::settings::Settings;

const PAGE: &str = "<!doctype html><script>document.modelContext?.registerTool({name: 'ping', description: 'Answers.', \
     annotations: {readOnlyHint: true}, execute: () => 'pong'})</script>";

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    detail: String,
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn pass(&mut self, name: &'static str, detail: impl ToString) {
        self.0.push(Check { name, ok: true, detail: detail.to_string() });
    }

    /// Records a failure, or gives the value to go on with.
    fn need<T>(&mut self, name: &'static str, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|error| self.0.push(Check { name, ok: false, detail: error.to_string() })).ok()
    }
}

pub async fn run(flags: &HostFlags, home: &Home, output: &Output) -> Result<u8, Failure> {
    if flags.no_browser {
        return Err(Failure::misuse(
            "`doctor` checks the browser, and --no-browser needs none. Leave the flag out.",
        ));
    }
    let mut checks = Checks::default();
    checks.pass("toolpage", env!("CARGO_PKG_VERSION"));
    if checks.need("home", Home::make_private(home.path())).is_some() {
        checks.pass("home", home.path().display());
    }
    let found: Vec<_> = installed().iter().map(|browser| browser.path.display().to_string()).collect();
    checks.pass("installed", if found.is_empty() { "no known browser".to_owned() } else { found.join(", ") });
    examine(&mut checks, flags, home).await;
    let is_well = checks.0.iter().all(|check| check.ok);
    let line = |check: &Check| {
        format!("{:6}{:11}{}", if check.ok { "ok" } else { "FAIL" }, check.name, printable(&check.detail))
    };
    output.print(&json!({"ok": is_well, "checks": checks.0}), || {
        Some(checks.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    });
    Ok(if is_well { 0 } else { UNAVAILABLE })
}

async fn examine(checks: &mut Checks, flags: &HostFlags, home: &Home) -> Option<()> {
    let settings = checks.need("config", Settings::resolve(flags, home))?;
    let config = home.config_file();
    checks.pass("config", format!("{}{}", config.display(), if config.exists() { "" } else { " (none)" }));
    let place = match &settings.launch.running {
        Some(endpoint) => endpoint.origin().ascii_serialization(),
        None => checks.need("browser", settings.launch.choose())?.path.display().to_string(),
    };
    let host =
        checks.need("log", Host::new(Settings { log: None, ..settings.clone() }.options(Handles::Local)))?;
    let product = checks.need("browser", host.warm_up().await)?;
    checks.pass("browser", format!("{product} at {place}"));
    let sandbox = match settings.launch.arguments.iter().any(|argument| argument == "--no-sandbox") {
        _ if settings.launch.running.is_some() => "as that browser was started",
        _ if product.starts_with("Firefox") => "as Firefox sets it",
        _ if is_root() => {
            "off, because a browser cannot sandbox itself as root; run as another user to have it"
        }
        true => "off, because --no-sandbox was given",
        false => "on",
    };
    checks.pass("sandbox", sandbox);
    let answered = call_a_tool(&host).await;
    host.shutdown().await;
    checks.need("webmcp", answered)?;
    checks.pass("webmcp", "a test page registered a tool, and it answered");
    Some(())
}

async fn call_a_tool(host: &Host) -> Result<(), Failure> {
    let folder = tempfile::tempdir().map_err(Error::file(std::env::temp_dir()))?;
    std::fs::write(folder.path().join("index.html"), PAGE).map_err(Error::file(folder.path()))?;
    let target: Target = folder.path().to_string_lossy().parse()?;
    let reply =
        host.open(&target, Timing::default()).await?.call("ping", json!({}), CallOptions::default()).await;
    match reply.error {
        None => Ok(()),
        Some(error) => {
            Err(Failure::unavailable(if reply.notes.is_empty() { error } else { reply.notes.join(" ") }))
        }
    }
}
