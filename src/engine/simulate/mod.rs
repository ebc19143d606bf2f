//! Journeys whose true channel shares are known: for the sample, the tests and the known-answer test.

mod behaviour;
mod planting;
mod shop;

pub use behaviour::{Behaviour, Effects};
pub use planting::{Truth, plant};
pub use shop::{Simulation, sample, simulate};
