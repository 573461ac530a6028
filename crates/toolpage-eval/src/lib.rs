//! Runs webmcp-evals suites against a page, with a model or without.

pub mod matching;
pub mod normalise;
pub mod stage;
pub mod suite;
