//! Does the file show that channels differ? The light model against itself with all channels merged.
//!
//! Testing against "no touches" instead would be fooled by keen customers being touched more.

use crate::domain::{Evidence, Outcome, ratio};
use crate::engine::Monitor;
use crate::engine::network::{Compute, Dataset, Learner, Plan, Shares, Vocabulary};

const CLEAR_Z: f64 = 2.0;

pub fn verdict(z: f64) -> Evidence {
    if z > CLEAR_Z { Evidence::Clear } else { Evidence::None }
}

/// The paired z of the gain in held-out likelihood, over three folds of customers.
pub async fn z_score(light: &Learner, monitor: Monitor<'_>) -> Outcome<f64> {
    let journeys = &light.prepared.journeys;
    let merged = Dataset::new(&light.prepared, Vocabulary::new(journeys).merged(), &light.settings, light.seed);
    let folds = Shares::parts(journeys, [1; 3], light.seed.named("evidence"));
    let (mut weight, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for (index, fold) in folds.iter().enumerate() {
        let training = Shares::everyone(journeys).without(fold);
        let held_out_losses = async |dataset, monitor: Monitor<'_>| {
            let (model, _) = Plan { dataset, ..light.plan(&training) }.fit(&Compute::cpu(), monitor.span(0.0, 0.8)).await?;
            model.example_losses(dataset, fold, monitor.span(0.8, 1.0)).await
        };
        let apart = held_out_losses(&light.dataset, monitor.part(2 * index, 2 * folds.len())).await?;
        let together = held_out_losses(&merged, monitor.part(2 * index + 1, 2 * folds.len())).await?;
        for ((people, apart), (_, together)) in apart.into_iter().zip(together) {
            let gain = together - apart;
            (weight, sum, squares) = (weight + people, sum + people * gain, squares + people * gain * gain);
        }
    }
    Ok(ratio(sum, (squares - ratio(sum * sum, weight)).max(0.0).sqrt()))
}
