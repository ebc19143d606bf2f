//! The negative log-likelihood of conversions that arrive at a rate of exp(z) a day.
//!
//! ```text
//! z = level + context        loss = Σ over bins of  exposure·exp(z) − events·z
//! ```

use burn::tensor::Tensor;

use super::fused::{Matrix, Operation};
use super::lanes::{self, Lanes, WIDTH};
use super::matrix;

/// `[context: anchors × 8, level: anchors × 1] → anchors × 1`
#[derive(Debug)]
pub struct Poisson {
    /// Days at risk, and conversions, in each of each anchor's bins.
    pub exposure: Vec<[f32; WIDTH]>,
    pub events: Vec<[f32; WIDTH]>,
}

impl Operation<2> for Poisson {
    /// Expected less observed conversions.
    type Saved = Vec<Lanes>;

    fn plain(&self, [context, level]: [Tensor<2>; 2]) -> Tensor<2> {
        let [exposure, events] =
            [&self.exposure, &self.events].map(|bins| matrix(bins.concat(), WIDTH, &level.device()));
        let z = context + level;
        (exposure * z.clone().clamp(-40.0, 40.0).exp() - events * z).sum_dim(1)
    }

    fn forward(&self, [context, level]: [Matrix; 2], _: bool) -> (Matrix, Vec<Lanes>) {
        let (context, _) = context.values().as_chunks::<WIDTH>();
        let bins = self.exposure.iter().zip(&self.events);
        let (losses, residuals) = (context.iter().zip(level.values()).zip(bins))
            .map(|((&context, &level), (&exposure, &events))| {
                let (z, events) = (Lanes::from_array(context) + level, Lanes::from_array(events));
                let expected = Lanes::from_array(exposure) * lanes::exp(z);
                ((expected - events * z).reduce_add(), expected - events)
            })
            .unzip();
        (Matrix::new(losses, 1), residuals)
    }

    fn backward(&self, residuals: Vec<Lanes>, gradient: Matrix) -> [Matrix; 2] {
        let scaled = residuals.into_iter().zip(gradient.values()).map(|(residual, &gradient)| residual * gradient);
        let (for_context, for_level): (Vec<_>, _) = scaled.map(|lanes| (lanes.to_array(), lanes.reduce_add())).unzip();
        [Matrix::new(for_context.into_flattened(), WIDTH), Matrix::new(for_level, 1)]
    }
}
