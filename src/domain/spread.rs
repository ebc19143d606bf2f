//! What twenty resamples say about an estimate.

/// Student's t for 90% with 19 degrees of freedom.
const DEVIATIONS: f64 = 1.73;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The resamples come from a lighter model than the estimate, so only their spread is kept.
pub fn centred(resamples: Vec<f64>, estimate: f64) -> Vec<f64> {
    let shift = estimate - mean(&resamples);
    resamples.into_iter().map(|value| value + shift).collect()
}

/// 90%.
pub fn interval(resamples: &[f64], estimate: f64) -> [f64; 2] {
    let mean = mean(resamples);
    let variance = resamples.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (resamples.len() - 1) as f64;
    [-DEVIATIONS, DEVIATIONS].map(|deviations| estimate + deviations * variance.sqrt())
}
