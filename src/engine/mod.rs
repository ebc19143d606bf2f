//! All computation, one folder a stage. Nothing here knows of the browser or a clock,
//! and every random draw comes from a seed.

pub mod credit;
pub mod customers;
pub mod evaluate;
pub mod explore;
pub mod factors;
pub mod forecast;
pub mod journeys;
pub mod limits;
mod logistic;
mod monitor;
pub mod network;
pub mod propensity;
mod random;
pub mod ranking;
mod rows;
mod shapley;
pub mod simulate;
pub mod spend;
pub mod table;
pub mod trees;

pub use monitor::{Monitor, Observer, Unobserved};
pub use random::{Random, Seed};
