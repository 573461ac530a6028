//! Where `test` and `eval` run their cases.

use toolpage_eval::stage::Stage;
use toolpage_host::{Handles, Home, Host, Timing};

use super::venue::is_handle;
use crate::cli::arguments::HostFlags;
use crate::cli::failure::Failure;
use crate::cli::settings::Settings;

pub fn stage(
    page: &str,
    flags: &HostFlags,
    timing: Timing,
    yes: bool,
    home: &Home,
) -> Result<Stage, Failure> {
    if is_handle(page) {
        return Err(Failure::misuse(
            "each case needs a fresh page. Give the page's address in place of a handle.",
        ));
    }
    Ok(Stage {
        target: page.parse()?,
        host: Host::new(Settings::resolve(flags, home)?.options(Handles::Local))?,
        timing,
        is_approved: yes,
        // Whoever names a profile or a running browser wants its logins.
        shares_profile: flags.profile.is_some() || flags.cdp.is_some(),
    })
}
