//! Lints the tools that a page or a site really registers.

pub mod evidence;
mod finding;
pub mod gather;
mod lint;
pub mod manual;
pub mod probed;
pub mod render;
mod report;
mod rule;
mod rules;
mod schema;
pub mod seen;
mod settings;
mod text;

pub use finding::{Draft, Finding, Findings};
pub use lint::lint;
pub use report::Report;
pub use rule::{Basis, Check, Rule, Severity};
pub use rules::{GROUPS, Group, rules};
pub use settings::{Budgets, Ignore, Settings};
