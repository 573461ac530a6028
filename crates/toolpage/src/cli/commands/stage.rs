//! Where `test` and `eval` run their cases, and where their reports may go.

use std::path::{Path, PathBuf};

use toolpage_eval::stage::Stage;
use toolpage_host::{Handles, Home, Host, Timing};

use super::venue::refuse_handle;
use crate::cli::failure::Failure;
use crate::cli::flags::HostFlags;
use crate::cli::settings::Settings;

pub fn stage(
    page: &str,
    flags: &HostFlags,
    timing: Timing,
    yes: bool,
    home: &Home,
) -> Result<Stage, Failure> {
    refuse_handle(page, "a suite needs a fresh page for each case")?;
    Ok(Stage {
        target: page.parse()?,
        host: Host::new(Settings::resolve(flags, home)?.options(Handles::Local))?,
        timing,
        is_approved: yes,
        // Whoever names a profile or a running browser wants its logins.
        shares_profile: flags.profile.is_some() || flags.cdp.is_some(),
    })
}

/// What two names of one file have in common.
pub fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path)).ok()
}

/// `--report *.json` would otherwise overwrite a suite.
pub fn check_destinations<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    reports: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let mut used: Vec<_> = inputs.into_iter().map(|path| real(path)).collect();
    for path in reports {
        if path.is_dir() || used.contains(&real(path)) {
            return Err(Failure::misuse(format!(
                "{} is in use. Give each report a file of its own.",
                path.display()
            )));
        }
        used.push(real(path));
    }
    Ok(())
}
