//! Owns the loaded data and models, and turns a request into events and an answer.
//! Each stage is cached by what it depends on, so a change reruns only what it invalidates.

mod analysis;
mod cache;
mod estimate;
mod experiments;
mod export;
mod files;
mod network_stage;
pub mod recipe_file;
mod results;

use std::cell::RefCell;
use std::rc::Rc;

use futures::future::LocalBoxFuture;

use crate::domain::{DeviceChoice, Hyperparameters, Outcome, Problem, Recipe, Remedy, words};
use crate::engine::customers::{CustomerList, Predictions, scorecard};
use crate::engine::journeys::Assembled;
use crate::engine::network::Compute;
use crate::engine::table::Input;
use crate::engine::{Observer, Seed, Unobserved};
use crate::protocol::{Answer, Event, Request};
use analysis::Stages;
use network_stage::NetworkStage;

/// What a project needs from where it runs.
pub trait Host: Observer {
    fn emit(&self, event: Event);

    /// Only differences matter. Results never depend on it.
    fn seconds(&self) -> f64;

    /// The device for a network, and a notice if it is not the one that was wanted.
    fn compute<'a>(
        &'a self,
        choice: DeviceChoice,
        settings: &'a Hyperparameters,
    ) -> LocalBoxFuture<'a, Outcome<(Compute, Option<String>)>>;
}

/// A host with no screen, GPU or clock: for tests, benchmarks and native programs.
impl Host for Unobserved {
    fn emit(&self, _: Event) {}

    fn seconds(&self) -> f64 {
        0.0
    }

    fn compute<'a>(
        &'a self,
        _: DeviceChoice,
        _: &'a Hyperparameters,
    ) -> LocalBoxFuture<'a, Outcome<(Compute, Option<String>)>> {
        Box::pin(async { Ok((Compute::cpu(), None)) })
    }
}

/// A request can be dropped at any await to cancel it; finished stages stay cached.
#[derive(Default)]
pub struct Project {
    stages: Stages,
    current: RefCell<Current>,
}

/// What the latest analysis has produced so far.
#[derive(Clone, Default)]
struct Current {
    recipe: Recipe,
    /// The recipe with its detected choices written in.
    pinned: Recipe,
    assembled: Option<Rc<Assembled>>,
    network: Option<Rc<NetworkStage>>,
    predictions: Option<Rc<Predictions>>,
    customers: Option<Rc<CustomerList>>,
    results: Option<crate::domain::Results>,
}

impl Project {
    /// `files` matter only to [`Request::Analyze`] and [`Request::SavedRecipe`].
    pub async fn answer(&self, request: Request, files: &[Input], host: &dyn Host) -> Outcome<Answer> {
        let current = || self.current.borrow().clone();
        Ok(match request {
            Request::Analyze { recipe, scope } => {
                Answer::Results(Box::new(self.analyze(files, &recipe, scope, host).await?))
            }
            Request::Cancel => Answer::Done,
            Request::SavedRecipe => match files::Files::sort(files)?.recipe {
                Some(file) => Answer::Recipe(Box::new(recipe_file::resolve(Some(&files::json_bytes(&file)?), "{}")?)),
                None => Answer::Done,
            },
            Request::Customers(query) => {
                Answer::Customers(ready(self.current.borrow().customers.as_ref())?.page(&query))
            }
            Request::Scorecard(id) => Answer::Scorecard(current().scorecard(&id).await?),
            Request::Estimate(experiment) => Answer::Seconds(estimate::seconds(&current(), experiment, host).await?),
            Request::Run(experiment) => Answer::Findings(experiments::run(&current(), experiment, host).await?),
            Request::Export(export) => export::file(&current(), export, host).await?,
        })
    }
}

impl Current {
    fn seed(&self) -> Seed {
        Seed::new(self.recipe.seed)
    }

    async fn scorecard(&self, id: &str) -> Outcome<crate::domain::Scorecard> {
        let scorer = &ready(self.network.as_ref())?.scorer;
        let unknown = || Problem::new(format!("There is no customer {} (`scorecards`).", words::quoted(id)));
        scorecard(scorer, ready(self.predictions.as_ref())?, scorer.journeys.find(id).ok_or_else(unknown)?, self.seed())
            .await
    }
}

fn ready<T>(stage: Option<T>) -> Outcome<T> {
    stage.ok_or_else(|| Problem::new("That needs an analysis which has not finished.").with(Remedy::Analyze))
}
