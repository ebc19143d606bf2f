//! Logistic regression on sparse features, by Newton's method, with a unit L2 penalty.

use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 30;

/// A feature's index and value.
pub type Feature = (usize, f64);

#[derive(Default)]
pub struct Rows {
    /// Shifted by one: feature 0 is the intercept.
    features: Vec<Feature>,
    /// Where each row's features end, its successes and its trials.
    rows: Vec<(usize, f64, f64)>,
}

impl Rows {
    pub fn push(&mut self, features: impl IntoIterator<Item = Feature>, successes: f64, trials: f64) {
        self.features.extend(with_intercept(features));
        self.rows.push((self.features.len(), successes, trials));
    }

    fn iter(&self) -> impl Iterator<Item = (&[Feature], f64, f64)> {
        let mut start = 0;
        self.rows.iter().map(move |&(end, successes, trials)| {
            (&self.features[std::mem::replace(&mut start, end)..end], successes, trials)
        })
    }
}

fn with_intercept(features: impl IntoIterator<Item = Feature>) -> impl Iterator<Item = Feature> {
    [(0, 1.0)].into_iter().chain(features.into_iter().map(|(index, value)| (index + 1, value)))
}

pub struct Logistic(DVector<f64>);

impl Logistic {
    pub fn fit(rows: &Rows) -> Self {
        let size = rows.features.iter().map(|&(index, _)| index + 1).max().unwrap_or(1);
        let (successes, trials) =
            rows.iter().fold((0.5, 1.0), |sums, (_, successes, trials)| (sums.0 + successes, sums.1 + trials));
        let mut model = Self(DVector::zeros(size));
        model.0[0] = (successes / (trials - successes)).ln();
        let mut penalty = DVector::from_element(size, 1.0);
        penalty[0] = 1e-6;
        for _ in 0..MOST_STEPS {
            let (mut gradient, mut hessian) = (model.0.component_mul(&penalty), DMatrix::from_diagonal(&penalty));
            for (features, successes, trials) in rows.iter() {
                let chance = model.chance(features.iter().copied());
                for &(i, x) in features {
                    gradient[i] += (trials * chance - successes) * x;
                    features.iter().for_each(|&(j, y)| hessian[(j, i)] += trials * chance * (1.0 - chance) * x * y);
                }
            }
            let Some(step) = hessian.cholesky().map(|factor| factor.solve(&gradient)) else { break };
            // Far from the optimum a full step can overshoot.
            model.0 -= &step / step.amax().max(1.0);
            if step.amax() < 1e-6 {
                break;
            }
        }
        model
    }

    pub fn probability(&self, features: impl IntoIterator<Item = Feature>) -> f64 {
        self.chance(with_intercept(features))
    }

    fn chance(&self, features: impl Iterator<Item = Feature>) -> f64 {
        let logit: f64 = features.map(|(index, value)| self.0.get(index).map_or(0.0, |weight| weight * value)).sum();
        1.0 / (1.0 + (-logit).exp())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_the_rates_of_large_groups() {
        let mut rows = Rows::default();
        rows.push([], 1e4, 1e6);
        rows.push([(0, 1.0)], 6e5, 1e6);
        let model = Logistic::fit(&rows);
        assert!((model.probability([]) - 0.01).abs() < 1e-4);
        assert!((model.probability([(0, 1.0)]) - 0.6).abs() < 1e-4);
    }
}
