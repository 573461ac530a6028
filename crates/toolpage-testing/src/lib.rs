//! What the property tests share. They live in modules named `properties`, which is how `scripts/fuzz` finds them.

mod damage;
mod values;

pub use damage::{damaged, damaged_text};
use proptest::test_runner::{Config, RngSeed};
pub use values::{awkward_text, json};

/// Runs the same `cases` every time. `scripts/fuzz` sets `FUZZ_SEED` for others, and `FUZZ_SCALE` for more.
pub fn seeded(cases: u32) -> Config {
    let setting = |name| std::env::var(name).map_or(1, |text| text.parse::<u32>().expect("a whole number"));
    let cases = cases * setting("FUZZ_SCALE");
    Config {
        cases,
        max_global_rejects: cases * 4,
        rng_seed: RngSeed::Fixed(setting("FUZZ_SEED").into()),
        failure_persistence: None,
        ..Config::default()
    }
}
