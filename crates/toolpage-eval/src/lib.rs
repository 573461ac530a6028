//! Runs webmcp-evals suites against a page, with a model or without.

pub mod agent;
pub mod evaluation;
pub mod matching;
pub mod model;
pub mod normalise;
pub mod stage;
pub mod suite;
