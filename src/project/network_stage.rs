//! Trains or loads the network, and takes its credit.

use std::rc::Rc;

use super::Host;
use crate::domain::{DeviceKind, EpochLoss, Evidence, Outcome, Problem, Recipe, Scores, Stage, words};
use crate::engine::credit::Tally;
use crate::engine::credit::counterfactual::{self, Counterfactual};
use crate::engine::evaluate::quality;
use crate::engine::journeys::Journeys;
use crate::engine::network::{
    Compute, Learner, Model, Prepared, Scorer, Shares, Split, Trained, Vocabulary, cannot_learn, prepare, self_check,
};
use crate::engine::table::text::squash;
use crate::engine::{Monitor, Seed};

/// A model from a file.
pub(super) struct Saved {
    pub model: Rc<Model>,
    evidence: Option<Evidence>,
}

impl Saved {
    pub fn new((model, evidence): (Model, Option<Evidence>)) -> Self {
        Self { model: Rc::new(model), evidence }
    }
}

pub(super) enum Attempt {
    Ran(Rc<NetworkStage>),
    CannotLearn(String),
}

pub(super) struct NetworkStage {
    pub prepared: Prepared,
    /// `None` for a loaded model.
    pub learner: Option<Learner>,
    /// What a loaded model's own journeys showed.
    pub saved_evidence: Option<Evidence>,
    pub split: Split,
    pub compute: Compute,
    /// On the CPU, which answers a single scorecard soonest.
    pub scorer: Scorer,
    pub held_out: Rc<Model>,
    pub losses: Vec<EpochLoss>,
    pub credit: Counterfactual,
    pub attention: Tally,
    pub rare_channels: Vec<String>,
    pub notices: Vec<String>,
}

impl NetworkStage {
    pub fn on_device(&self, model: &Rc<Model>) -> Outcome<Scorer> {
        Scorer::new(model.clone(), self.prepared.journeys.clone(), &self.compute)
    }

    /// On the test customers; a loaded model has seen none, so on everyone.
    pub async fn test(&self, horizon_days: f64, monitor: Monitor<'_>) -> Outcome<Scores> {
        let everyone = self.learner.is_none().then(|| Shares::everyone(&self.prepared.journeys));
        quality::test(
            &self.on_device(&self.held_out)?,
            everyone.as_ref().unwrap_or(&self.split.test),
            horizon_days,
            monitor,
        )
        .await
    }
}

/// The device for a learner's network. A GPU must first agree with the CPU on that very network.
pub(super) async fn checked_compute(
    learner: &Learner,
    recipe: &Recipe,
    host: &dyn Host,
) -> Outcome<(Compute, Option<String>)> {
    let (compute, notice) = host.compute(recipe.device, &learner.settings).await?;
    if compute.kind == DeviceKind::WebGpu {
        self_check::verify(&learner.plan(&learner.split.training).first_model().await?, &learner.dataset, &compute)
            .await?;
    }
    Ok((compute, notice))
}

pub(super) async fn run(
    journeys: &Rc<Journeys>,
    saved: Option<&Saved>,
    recipe: &Recipe,
    host: &dyn Host,
) -> Outcome<Attempt> {
    let (seed, training) = (Seed::new(recipe.seed), Monitor::new(host, Stage::Training));
    let learner = match saved {
        None => Learner::new(prepare(journeys, recipe.reading)?, &recipe.network, seed)?,
        Some(Saved { model, .. }) => for_saved(model, journeys, recipe)?,
    };
    if let Some(reason) = saved.is_none().then(|| cannot_learn(&learner)).flatten() {
        return Ok(Attempt::CannotLearn(reason));
    }
    training.report(0.0).await;
    let (compute, device_notice) = checked_compute(&learner, recipe, host).await?;
    let Trained { model, held_out, losses } = match saved {
        None => learner.train(&compute, training).await?,
        Some(Saved { model, .. }) => Trained { model: model.clone(), held_out: model.clone(), losses: Vec::new() },
    };

    let (prepared, monitor) = (learner.prepared.clone(), Monitor::new(host, Stage::Credit));
    let scorer = Scorer::new(model.clone(), prepared.journeys.clone(), &compute)?;
    Ok(Attempt::Ran(Rc::new(NetworkStage {
        credit: counterfactual::credit(&scorer, |_| 1.0, seed, monitor.span(0.0, 0.9)).await?,
        attention: counterfactual::attention(&scorer, monitor.span(0.9, 1.0)).await?,
        scorer: Scorer::new(model, prepared.journeys.clone(), &Compute::cpu())?,
        rare_channels: Vocabulary::rare_channels(&prepared.journeys),
        notices: prepared.notices.iter().chain(&learner.notices).chain(&device_notice).cloned().collect(),
        saved_evidence: saved.and_then(|saved| saved.evidence),
        split: learner.split.clone(),
        learner: saved.is_none().then_some(learner),
        prepared,
        compute,
        held_out,
        losses,
    })))
}

/// The journeys read as the saved model's were, with notices of what it does not know.
fn for_saved(model: &Model, journeys: &Rc<Journeys>, recipe: &Recipe) -> Outcome<Learner> {
    if recipe.reading.is_some_and(|reading| reading != model.reading) {
        return Err(Problem::new(
            "The saved model was trained with the other `reading`. Leave that setting out, or train again.",
        ));
    }
    let mut learner =
        Learner::with_settings(prepare(journeys, Some(model.reading))?, model.settings.clone(), Seed::new(recipe.seed));
    let notices = &mut learner.notices;
    notices.push("Scored with the saved model, without training, so there are no intervals.".to_owned());
    let unseen = model.vocabulary.unseen_channels(journeys);
    if !unseen.is_empty() {
        let names = words::list(unseen.into_iter().map(words::quoted));
        notices.push(format!(
            "The saved model has not seen {names}, and treats each as an average channel. Train again to measure them."
        ));
    }
    let is_absent = |name: &&str| journeys.attributes.iter().all(|attribute| squash(&attribute.name) != squash(name));
    let absent: Vec<String> = model.vocabulary.attribute_names().filter(is_absent).map(words::quoted).collect();
    if !absent.is_empty() {
        notices.push(format!(
            "The saved model used {}, which is not here; every customer counts as average in that.",
            words::list(absent)
        ));
    }
    Ok(learner)
}
