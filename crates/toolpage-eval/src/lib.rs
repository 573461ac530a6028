//! Runs webmcp-evals suites against a page, with a model or without.
