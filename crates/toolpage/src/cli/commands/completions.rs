//! `completions`: a shell's completion script.

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::cli::arguments::Arguments;

pub fn script(shell: Shell) -> String {
    // The generators would offer a hidden command too.
    let whole = Arguments::command();
    let mut shown = Command::new("toolpage")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments())
        .subcommands(whole.get_subcommands().filter(|command| !command.is_hide_set()));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut shown, whole.get_name(), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
