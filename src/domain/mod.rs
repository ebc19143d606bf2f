//! Plain types that the page and the engine share.

mod budget;
mod customers;
mod data;
mod dossier;
mod experiment;
mod explore;
mod model_kind;
mod network_recipe;
mod problem;
mod progress;
mod quality;
mod ranking;
mod recipe;
mod results;
mod role;
mod rules;
pub mod spread;
mod study;
pub mod words;

pub use budget::*;
pub use customers::*;
pub use data::*;
pub use dossier::*;
pub use experiment::*;
pub use explore::*;
pub use model_kind::*;
pub use network_recipe::*;
pub use problem::*;
pub use progress::*;
pub use quality::*;
pub use ranking::largest_first;
pub use recipe::*;
pub use results::*;
pub use role::*;
pub use rules::*;
pub use study::*;
