//! Journeys whose true channel shares are known: for the sample, the tests and the known-answer test.

mod behaviour;
mod market;
mod planting;
mod shop;

pub use behaviour::{Behaviour, Effects};
pub use market::Market;
pub use planting::{Planted, Truth, plant};
pub use shop::{Simulation, sample, simulate};
