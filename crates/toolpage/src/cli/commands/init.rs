//! `init`: writes a first config, or prints its schema.

use std::path::Path;

use toolpage_core::text::visible;

use crate::cli::failure::Failure;
use crate::cli::output::Output;

pub fn run(is_schema: bool, output: &Output) -> Result<(), Failure> {
    if is_schema {
        let schema = toolpage_site::config_schema();
        output.print(&schema, || Some(format!("{schema:#}")));
        return Ok(());
    }
    let started = toolpage_site::init(Path::new("")).map_err(Failure::misuse)?;
    output.print(&started, || {
        let mut lines = vec![format!("Wrote {}.", started.path.display())];
        if !started.suggested.is_empty() {
            lines.push(format!(
                "Suggested in it, and off until you uncomment them: {}.",
                started.suggested.join(", ")
            ));
        }
        let first =
            started.generator.map(|name| format!(" build the site with {name}, then")).unwrap_or_default();
        let command = output.bold(&format!("toolpage build {}", visible(&started.output)));
        lines.push(format!("Next:{first} {command}"));
        Some(lines.join("\n"))
    });
    Ok(())
}
