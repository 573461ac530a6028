//! Numbers that may fit, the likeliest first.

use serde_json::Value;

use super::demands::Demands;

/// How many multiples on each side are offered. Only some of them may be whole, or multiples of a second step.
const REACH: i32 = 100;
const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;

/// Written without a fraction where it has none.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() <= LARGEST_EXACT { (value as i64).into() } else { value.into() }
}

pub(super) fn tidy(value: &Value) -> Value {
    value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.clone(), number)
}

/// Without the error that multiplying by a step such as 0.1 leaves.
fn rounded(value: f64) -> f64 {
    if value.fract() == 0.0 { value } else { format!("{value:.14e}").parse().unwrap_or(value) }
}

pub(super) fn candidates(demands: &Demands, variant: usize) -> Vec<Value> {
    let given = |keywords: [&'static str; 2]| {
        keywords.into_iter().flat_map(|each| demands.all(each)).filter_map(Value::as_f64)
    };
    let low = given(["minimum", "exclusiveMinimum"]).fold(f64::NEG_INFINITY, f64::max);
    let high = given(["maximum", "exclusiveMaximum"]).fold(f64::INFINITY, f64::min);
    let step = demands.all("multipleOf").filter_map(Value::as_f64).reduce(f64::max).unwrap_or(1.0);
    let nearest = (1_f64.max(low).min(high) / step).ceil();
    let direction = if (nearest + 1.0) * step > high { -1.0 } else { 1.0 };
    let around = (0..=REACH).flat_map(|distance| [f64::from(distance), -f64::from(distance)]);
    let multiples = [variant as f64 * direction]
        .into_iter()
        .chain(around)
        .map(|offset| rounded((nearest + offset) * step));
    let between = low + (high - low) / (2 + variant) as f64;
    let all = multiples.chain([rounded(between), between, low, high, low * 2.0, high * 2.0]);
    all.filter(|value| value.is_finite() && (low..=high).contains(value)).map(number).collect()
}
