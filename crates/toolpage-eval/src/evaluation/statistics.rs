//! How far a pass rate can be trusted, and whether two of them differ.

/// The normal quantile for 95%.
const Z: f64 = 1.959_964;

/// The 95% Wilson score interval, which stays honest at few trials and at rates of 0 and 1.
pub(super) fn wilson(passed: usize, failed: usize) -> Option<[f64; 2]> {
    let (k, n) = (passed as f64, (passed + failed) as f64);
    let centre = (k + Z * Z / 2.0) / (n + Z * Z);
    let half = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);
    let (low, high) =
        (if passed == 0 { 0.0 } else { centre - half }, if failed == 0 { 1.0 } else { centre + half });
    (n > 0.0).then_some([low, high])
}

/// Fisher's exact test, two-sided: how often chance alone parts two `[passed, failed]` counts this far.
pub(super) fn fisher([a, b]: [usize; 2], [c, d]: [usize; 2]) -> f64 {
    let (first, second, passes) = (a + b, c + d, a + c);
    let mut log_factorial = vec![0.0];
    for n in 1..=first + second {
        log_factorial.push(log_factorial[n - 1] + (n as f64).ln());
    }
    let log_choose = |n: usize, k: usize| log_factorial[n] - log_factorial[k] - log_factorial[n - k];
    let chance = |k| {
        (log_choose(first, k) + log_choose(second, passes - k) - log_choose(first + second, passes)).exp()
    };
    // The margin keeps rounding from dropping the mirror image of what was seen.
    let seen = chance(a) * (1.0 + 1e-7);
    let splits = passes.saturating_sub(second)..=passes.min(first);
    splits.map(chance).filter(|chance| *chance <= seen).sum::<f64>().min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-4, "{actual} is not {expected}");
    }

    #[test]
    fn intervals_are_wilsons() {
        for (passed, failed, expected) in [
            (81, 182, [0.2553, 0.3662]),
            (0, 20, [0.0, 0.1611]),
            (1, 28, [0.0061, 0.1718]),
            (1, 0, [0.2065, 1.0]),
        ] {
            wilson(passed, failed).unwrap().into_iter().zip(expected).for_each(|(a, b)| check(a, b));
        }
        assert_eq!(wilson(0, 0), None);
    }

    #[test]
    fn chances_are_fishers() {
        check(fisher([3, 1], [1, 3]), 34.0 / 70.0);
        check(fisher([4, 0], [0, 4]), 2.0 / 70.0);
        check(fisher([1, 9], [11, 3]), 0.0028);
        check(fisher([5, 0], [5, 0]), 1.0);
        check(fisher([5_000, 5_000], [5_000, 5_000]), 1.0);
    }
}
