//! Attention with time decay: what a customer's touches add to the output at a moment T.
//!
//! ```text
//! eᵢ = exp(scoreᵢ − λᵢ·(T − tᵢ))        S = Σ eᵢ        V = Σ eᵢ·valueᵢ
//! context = V/S · log1p(κ·S)/κ,   or V/S alone where attention is normalised
//! ```
//!
//! T is an anchor's day plus an offset, so eᵢ is a factor for the anchor times one for the offset.

use std::sync::Arc;

use burn::tensor::Tensor;

use super::fused::{Matrix, Operation};
use super::lanes::{self, Lanes, WIDTH, load, store};
use super::{indices, matrix};
use crate::engine::network::batch::Packing;

/// Keeps V/S defined where no touch is in sight.
const TINY: f32 = 1e-6;

/// `[rows × (score, value), λ: rows × 1, κ: 1 × 1] → anchors × offsets`
#[derive(Debug)]
pub struct Pool {
    pub packing: Arc<Packing>,
    /// At most eight.
    pub offsets: &'static [f32],
    pub normalised: bool,
}

#[derive(Clone, Debug)]
pub struct Saved {
    inputs: [Matrix; 3],
    /// For each anchor's touches in turn, the factor of eᵢ for that anchor.
    near: Vec<f32>,
    /// For each row, the factors for the offsets.
    far: Vec<Lanes>,
    /// For each anchor: S, V/S, and what V/S is multiplied by.
    sums: Vec<[Lanes; 3]>,
}

impl Operation<3> for Pool {
    type Saved = Saved;

    fn plain(&self, [terms, decay, kappa]: [Tensor<2>; 3]) -> Tensor<2> {
        let (device, packing) = (terms.device(), &self.packing);
        let (sequences, length) = (packing.sequences(), packing.length());
        // Lay the batch out as a rectangle: padding reads row 0, and its weight is masked to zero.
        let (mut counts, mut places) = (vec![0; sequences], Vec::new());
        for anchor in &packing.anchors {
            places.push(counts[anchor.place]);
            counts[anchor.place] += 1;
        }
        let most = counts.into_iter().max().unwrap_or(1);
        let (mut ages, mut seen) = (vec![0.0; sequences * most * length], vec![0.0; sequences * most * length]);
        let mut real = Vec::new();
        for (anchor, nth) in packing.anchors.iter().zip(places) {
            real.push((anchor.place * most + nth) as i32);
            for (step, row) in anchor.steps.clone().zip(packing.rows_of(anchor)) {
                let cell = (anchor.place * most + nth) * length + step;
                (ages[cell], seen[cell]) = (anchor.day - packing.days[row], 1.0);
            }
        }
        let cube = |values| matrix(values, length, &device).reshape([sequences, most, length]);
        let rows =
            (0..sequences).flat_map(|place| (0..length).map(move |step| packing.row(place, step).unwrap_or(0) as i32));
        let padded = Tensor::cat(vec![terms, decay], 1).select(0, indices(rows.collect(), &device));
        let [score, value, decay] =
            [0, 1, 2].map(|column| padded.clone().narrow(1, column, 1).reshape([sequences, 1, length]));

        let near = (score - decay.clone() * cube(ages)).clamp(-40.0, 40.0).exp() * cube(seen);
        let offsets = matrix(self.offsets.to_vec(), self.offsets.len(), &device).unsqueeze::<3>();
        let far = (-decay.swap_dims(1, 2) * offsets).exp();
        let real = indices(real, &device);
        let sum = |near: Tensor<3>| {
            near.matmul(far.clone()).reshape([sequences * most, self.offsets.len()]).select(0, real.clone())
        };
        let total = sum(near.clone()) + TINY;
        let mean = sum(near * value) / total.clone();
        if self.normalised { mean } else { mean * (total * kappa.clone()).log1p() / kappa }
    }

    fn forward(&self, inputs: [Matrix; 3], _: bool) -> (Matrix, Saved) {
        let (packing, offsets) = (&self.packing, load(self.offsets));
        let (terms, _) = inputs[0].values().as_chunks::<2>();
        let (decay, kappa) = (inputs[1].values(), inputs[2].values()[0]);
        let far: Vec<Lanes> = decay.iter().map(|&decay| lanes::exp(offsets * -decay)).collect();
        let mut near = Vec::with_capacity(packing.anchors.iter().map(|anchor| anchor.steps.len()).sum());
        for anchor in &packing.anchors {
            near.extend(
                packing.rows_of(anchor).map(|row| terms[row][0] - decay[row] * (anchor.day - packing.days[row])),
            );
        }
        near.chunks_mut(WIDTH).for_each(|values| store(values, lanes::exp(load(values))));

        let mut output = vec![0.0; packing.anchors.len() * self.offsets.len()];
        let (mut sums, mut factors) = (Vec::with_capacity(packing.anchors.len()), near.iter());
        for (anchor, output) in packing.anchors.iter().zip(output.chunks_exact_mut(self.offsets.len())) {
            let (mut total, mut weighted) = (Lanes::splat(TINY), Lanes::ZERO);
            for (row, &near) in packing.rows_of(anchor).zip(&mut factors) {
                let energy = far[row] * near;
                total += energy;
                weighted += energy * terms[row][1];
            }
            let (mean, gain) =
                (weighted / total, if self.normalised { Lanes::ONE } else { log1p(total * kappa) / kappa });
            store(output, mean * gain);
            sums.push([total, mean, gain]);
        }
        (Matrix::new(output, self.offsets.len()), Saved { inputs, near, far, sums })
    }

    fn backward(&self, Saved { inputs, near, far, sums }: Saved, gradient: Matrix) -> [Matrix; 3] {
        let (packing, offsets) = (&self.packing, load(self.offsets));
        let (terms, _) = inputs[0].values().as_chunks::<2>();
        let kappa = inputs[2].values()[0];
        // For each row, lane by lane: the gradients of its score, its value, and λ at the anchors.
        let mut by_row = vec![[Lanes::ZERO; 3]; far.len()];
        let (mut for_kappa, mut factors) = (Lanes::ZERO, near.iter());
        for ((anchor, gradient), &[total, mean, gain]) in
            packing.anchors.iter().zip(gradient.values().chunks_exact(self.offsets.len())).zip(&sums)
        {
            let gradient = load(gradient);
            let slope = if self.normalised { Lanes::ZERO } else { Lanes::ONE / (total * kappa + 1.0) };
            let for_weighted = gradient * gain / total;
            let for_total = mean * (gradient * slope - for_weighted);
            if !self.normalised {
                for_kappa += gradient * mean * (total * slope - gain);
            }
            for (row, &near) in packing.rows_of(anchor).zip(&mut factors) {
                let energy = far[row] * near;
                let for_exponent = energy * (for_total + for_weighted * terms[row][1]);
                let [score, value, aged] = &mut by_row[row];
                *score += for_exponent;
                *value += energy * for_weighted;
                *aged += for_exponent * (anchor.day - packing.days[row]);
            }
        }
        let for_terms = by_row.iter().flat_map(|[score, value, _]| [score.reduce_add(), value.reduce_add()]).collect();
        let for_decay = by_row.iter().map(|&[score, _, aged]| -(aged + score * offsets).reduce_add()).collect();
        [Matrix::new(for_terms, 2), Matrix::new(for_decay, 1), Matrix::new(vec![for_kappa.reduce_add() / kappa], 1)]
    }
}

/// The rounding of `1 + x` is measured and put back, so that a small `x` keeps its digits.
#[inline(always)]
fn log1p(x: Lanes) -> Lanes {
    let sum = x + 1.0;
    sum.ln() + (x - (sum - 1.0)) / sum
}
