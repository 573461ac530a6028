//! The `toolpage` command.

mod cli;

fn main() {
    // Exiting outright does not wait for a thread that is still reading the terminal.
    std::process::exit(cli::run().into());
}
