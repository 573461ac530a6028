//! Flags, environment and config, resolved into what a host is made from.

use std::env;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toolpage_core::Policy;
use toolpage_host::{Error, Handles, Home, Launch, Options, RuntimeChoice};

use super::config;
use super::failure::Failure;
use super::flags::HostFlags;

/// What a browser or a fetch takes from the command's environment, even in a background host.
pub const PASSED_ON: [&str; 11] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
];

pub fn is_proxy_variable(name: &str) -> bool {
    name.to_lowercase().ends_with("proxy")
}

/// Pages with equal settings share a browser.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub launch: Launch,
    /// `None` only in what a command line names.
    pub runtime: Option<RuntimeChoice>,
    pub no_browser: bool,
    pub policy: Policy,
    pub log: Option<PathBuf>,
}

impl Settings {
    pub fn resolve(flags: &HostFlags, home: &Home) -> Result<Self, Failure> {
        let mut settings = Self::from_flags(flags, home)?;
        settings.runtime.get_or_insert_default();
        let Self { launch, policy, .. } = &mut settings;
        launch.browser = launch
            .browser
            .take()
            .or_else(|| env::var_os("TOOLPAGE_BROWSER").filter(|path| !path.is_empty()).map(Into::into));
        let extra = env::var("TOOLPAGE_BROWSER_ARGS").unwrap_or_default();
        launch
            .arguments
            .splice(..0, extra.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned));
        let is_needed = |name: &&str| launch.headed || is_proxy_variable(name);
        launch.environment = PASSED_ON
            .into_iter()
            .filter(is_needed)
            .filter_map(|name| Some((name.to_owned(), env::var(name).ok()?)))
            .collect();

        let standing = config::policy(home)?;
        policy.grants.extend(standing.grants);
        policy.ask |= standing.ask;
        policy.read_only |= standing.read_only;
        policy.debugging_tools |= standing.debugging_tools;
        if policy.allowed_origins.is_empty() {
            policy.allowed_origins = standing.allowed_origins;
        }
        launch.refuses_origins = !policy.allowed_origins.is_empty();
        Ok(settings)
    }

    /// Only what the command line names.
    pub fn from_flags(flags: &HostFlags, home: &Home) -> Result<Self, Failure> {
        let mut allowed_origins = flags.allow_origin.clone();
        allowed_origins.sort();
        Ok(Self {
            launch: Launch {
                browser: flags.program.browser.clone(),
                arguments: flags.program.browser_arg.clone(),
                environment: Vec::new(),
                headed: flags.headed,
                refuses_origins: false,
                without_webmcp: false,
                running: flags.cdp.clone(),
                profile: flags.profile.as_ref().map(|name| home.path().join("profiles").join(name)),
            },
            runtime: flags.runtime,
            no_browser: flags.no_browser,
            policy: Policy {
                grants: flags.allow_tool.clone(),
                ask: flags.ask,
                read_only: flags.read_only,
                debugging_tools: flags.debugging_tools,
                allowed_origins,
                closed_port: None,
            },
            log: flags
                .log
                .as_ref()
                .map(|path| std::path::absolute(path).map_err(Error::file(path)))
                .transpose()?,
        })
    }

    /// Settles on one browser by its full path, for a host with another `PATH` and folder.
    pub fn with_browser_found(mut self) -> Result<Self, Failure> {
        if self.no_browser || self.launch.running.is_some() {
            return Ok(self);
        }
        let path = self.launch.choose().map_err(Error::from)?.path;
        self.launch.browser = Some(std::path::absolute(&path).map_err(Error::file(path))?);
        Ok(self)
    }

    /// The first flag in `named` that asks for something else.
    pub fn conflict(&self, named: &Self) -> Option<&'static str> {
        let (launch, policy) = (&named.launch, &named.policy);
        let mut origins = self.policy.allowed_origins.clone();
        origins.sort();
        let differences = [
            ("--browser", launch.browser.is_some() && launch.browser != self.launch.browser),
            (
                "--browser-arg",
                !launch.arguments.iter().all(|argument| self.launch.arguments.contains(argument)),
            ),
            ("--cdp", launch.running.is_some() && launch.running != self.launch.running),
            ("--no-browser", named.no_browser && !self.no_browser),
            ("--runtime", named.runtime.is_some() && named.runtime != self.runtime),
            ("--headed", launch.headed && !self.launch.headed),
            ("--profile", launch.profile.is_some() && launch.profile != self.launch.profile),
            ("--allow-origin", !policy.allowed_origins.is_empty() && policy.allowed_origins != origins),
            ("--allow-tool", !policy.grants.iter().all(|grant| self.policy.grants.contains(grant))),
            ("--ask", policy.ask && !self.policy.ask),
            ("--read-only", policy.read_only && !self.policy.read_only),
            ("--debugging-tools", policy.debugging_tools && !self.policy.debugging_tools),
            ("--log", named.log.is_some() && named.log != self.log),
        ];
        differences.into_iter().find_map(|(flag, differs)| differs.then_some(flag))
    }

    pub fn options(&self, handles: Handles) -> Options {
        Options {
            launch: self.launch.clone(),
            runtime: self.runtime.unwrap_or_default(),
            no_browser: self.no_browser,
            policy: self.policy.clone(),
            log: self.log.clone(),
            handles,
        }
    }
}
