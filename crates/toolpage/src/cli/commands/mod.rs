//! The commands. Each returns its exit code.

mod approve;
mod build;
mod call;
pub mod check;
pub mod demo;
mod discover;
mod doctor;
mod eval;
pub mod findings;
mod init;
pub mod inspect;
mod login;
mod mcp;
mod pages;
mod stage;
mod test;
mod venue;

use toolpage_host::Home;

pub use eval::EvalArguments;
pub use test::TestArguments;

use super::arguments::Command;
use super::failure::Failure;
use super::output::Output;
use super::service::background;

pub async fn run(command: Command, output: &Output) -> Result<u8, Failure> {
    let home = Home::from_env()?;
    match command {
        Command::Call(arguments) => return call::call(arguments, &home, output).await,
        Command::Result { call } => return call::result(call, &home, output).await,
        Command::Build(arguments) => return build::run(&arguments, output),
        Command::Check(arguments) => return check::run(&arguments, &home, output).await,
        Command::Discover(arguments) => return discover::run(arguments, &home, output).await,
        Command::Doctor(flags) => return doctor::run(&flags, &home, output).await,
        Command::Eval(arguments) => return eval::run(*arguments, &home, output).await,
        Command::Test(arguments) => return test::run(&arguments, &home, output).await,
        Command::Tools(page) => pages::tools(&page, &home, output).await?,
        Command::Open { page, idle } => pages::open(&page, idle, &home, output).await?,
        Command::Demo(arguments) => demo::run(&arguments, output).await?,
        Command::Pages => pages::list(&home, output).await?,
        Command::Close { page, all } => pages::close(page, all, &home, output).await?,
        Command::Approve { call } => approve::run(call.as_deref(), &home, output).await?,
        Command::Login { url, profile, browser } => login::run(&url, profile, browser, &home, output).await?,
        Command::Inspect(arguments) => inspect::run(arguments, &home, output).await?,
        Command::Mcp(arguments) => mcp::run(arguments, &home).await?,
        Command::Init { schema } => init::run(schema, output)?,
        Command::Polyfill { module, core } => {
            let source = toolpage_host::polyfill(module, core);
            output.print(&serde_json::json!({"source": source}), || Some(source.trim_end().to_owned()));
        }
        Command::Background => background::run(home).await?,
    }
    Ok(0)
}
