//! One training step: AdamW on gradients clipped by their overall norm.

use burn::module::{Module, ModuleVisitor, Param, ParamGroup};
use burn::optim::{AdamWConfig, GradientsParams, ModuleOptimizer};
use burn::tensor::Tensor;

use super::architecture::{Dropout, Network};
use super::loss::Lesson;
use super::{Compute, Model};
use crate::domain::{Hyperparameters, Outcome, Preset};
use crate::engine::Random;

/// On the summed loss. Without it the baseline swings from seed to seed.
const LARGEST_NORM: f32 = 100.0;
/// Pulls the network towards the light model, so that the LSTM adds only what the data supports.
const MATRIX_DECAY: f32 = 1.5;

pub(super) struct Optimiser {
    pub network: Network,
    adam: ModuleOptimizer,
    settings: Hyperparameters,
    /// The people that a batch stands for. L2 is defined against the mean loss, and ours is summed.
    batch_weight: f64,
}

impl Optimiser {
    pub fn new(model: &Model, batch_weight: f64, compute: &Compute) -> Outcome<Self> {
        let adam = |decay| AdamWConfig::new().with_weight_decay(decay);
        let decay = if model.settings.preset == Preset::Default { MATRIX_DECAY } else { 0.0 };
        Ok(Self {
            network: model.network(&compute.device.clone().autodiff())?,
            adam: adam(0.0).init().with_group(ParamGroup::from_predicate("matrix"), adam(decay).build(), None),
            settings: model.settings.clone(),
            batch_weight,
        })
    }

    /// Gives the lesson's summed loss, still on the device.
    pub fn step(&mut self, lesson: Lesson, learning_rate: f64, random: &mut Random) -> Tensor<1> {
        let (network, settings) = (&self.network, &self.settings);
        let dropout = &mut Dropout { input: settings.dropout, recurrent: settings.recurrent_dropout, random };
        let loss = lesson.losses(network, Some(dropout)).sum();
        let squares = (settings.l2 > 0.0).then(|| network.squared_kernels()).flatten();
        let penalised =
            squares.into_iter().fold(loss.clone(), |loss, squares| loss + squares * (settings.l2 * self.batch_weight));

        let mut clip = Clip {
            gradients: GradientsParams::from_grads(penalised.backward(), network),
            flat: Vec::new(),
            factor: None,
        };
        network.visit(&mut clip);
        let norm = Tensor::cat(std::mem::take(&mut clip.flat), 0).square().sum().sqrt();
        clip.factor = Some((norm / LARGEST_NORM).clamp_min(1.0).recip());
        network.visit(&mut clip);
        self.network = self.adam.step(learning_rate, network.clone(), clip.gradients);
        loss.inner()
    }
}

/// Gathers the gradients on its first visit, and scales them on its second.
/// Burn's own clipping is for each parameter alone, and reads the norm back from the device.
struct Clip {
    gradients: GradientsParams,
    flat: Vec<Tensor<1>>,
    factor: Option<Tensor<1>>,
}

impl ModuleVisitor for Clip {
    fn visit_float<const D: usize>(&mut self, parameter: &Param<Tensor<D>>) {
        let Some(gradient) = self.gradients.remove::<D>(parameter.id) else { return };
        let gradient = match &self.factor {
            Some(factor) => gradient * factor.clone().unsqueeze(),
            None => {
                self.flat.push(gradient.clone().flatten(0, D - 1));
                gradient
            }
        };
        self.gradients.register(parameter.id, gradient);
    }
}
