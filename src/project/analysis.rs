//! One analysis from files to results, with answers sent on as each stage finishes.

use std::rc::Rc;

use super::cache::{Cache, Version};
use super::files::{Files, json_bytes};
use super::network_stage::{self, Attempt, NetworkStage, Saved};
use super::results::{self, Checks};
use super::{Current, Host, Project, recipe_file};
use crate::domain::{Columns, FilePreview, Layout, ModelKind, Outcome, Problem, Quality, Recipe, Results, Stage};
use crate::engine::credit::{self, Classic};
use crate::engine::customers::{self, CustomerList, Predictions};
use crate::engine::evaluate::intervals::{self, Resample};
use crate::engine::evaluate::{evidence, light_learner, quality};
use crate::engine::journeys::{self, Assembled, leaks, profile::profile};
use crate::engine::network::{Learner, model_file};
use crate::engine::table::{Input, Table, read_tables};
use crate::engine::{Monitor, Seed};
use crate::protocol::{Event, Scope};

/// An earlier stage's version, and the recipe with all that this stage ignores left at its default.
type Key = (Version, Recipe);

#[derive(Default)]
pub(super) struct Stages {
    tables: Cache<(Vec<Input>, Recipe), Vec<Table>>,
    saved: Cache<Option<Input>, Option<Saved>>,
    journeys: Cache<(Key, Version), Assembled>,
    classic: Cache<Key, Classic>,
    network: Cache<Key, Attempt>,
    light: Cache<Key, Learner>,
    evidence: Cache<Version, f64>,
    resamples: Cache<Version, Vec<Resample>>,
    test: Cache<Key, crate::domain::Scores>,
    predictions: Cache<Key, Predictions>,
    customers: Cache<(Version, Option<Version>), CustomerList>,
    quality: Cache<Key, Quality>,
}

impl Stages {
    /// Frees everything that holds on to the journeys, before new ones are built.
    fn forget_journeys(&self) {
        self.journeys.clear();
        self.network.clear();
        self.light.clear();
        self.customers.clear();
    }
}

impl Project {
    pub(super) async fn analyze(
        &self,
        inputs: &[Input],
        changes: &str,
        scope: Scope,
        host: &dyn Host,
    ) -> Outcome<Results> {
        self.current.take();
        let files = Files::sort(inputs)?;
        let saved_recipe = files.recipe.as_ref().map(json_bytes).transpose()?;
        let recipe = recipe_file::resolve(saved_recipe.as_deref(), changes)?;
        files.check_data()?;
        self.current.borrow_mut().recipe = recipe.clone();
        Analysis { project: self, stages: &self.stages, host, recipe: &recipe, scope }.run(&files).await
    }
}

struct Analysis<'a> {
    project: &'a Project,
    stages: &'a Stages,
    host: &'a dyn Host,
    recipe: &'a Recipe,
    scope: Scope,
}

impl Analysis<'_> {
    fn monitor(&self, stage: Stage) -> Monitor<'_> {
        Monitor::new(self.host, stage)
    }

    fn update(&self, change: impl FnOnce(&mut Current)) {
        change(&mut self.project.current.borrow_mut());
    }

    fn show(&self, event: impl FnOnce() -> Event) {
        if self.scope != Scope::Results {
            self.host.emit(event());
        }
    }

    fn publish(&self, results: Results) -> Results {
        self.update(|current| current.results = Some(results.clone()));
        self.show(|| Event::Results(Box::new(results.clone())));
        results
    }

    async fn run(&self, files: &Files) -> Outcome<Results> {
        let (recipe, stages) = (self.recipe, self.stages);
        let load =
            |input: &Input| model_file::load(&json_bytes(input)?).map_err(|problem| problem.in_file(&input.name));
        let saved = stages
            .saved
            .get(files.model.clone(), async { Ok(files.model.as_ref().map(load).transpose()?.map(Saved::new)) })
            .await?;
        let assembled = self.journeys(files, saved.as_ref().as_ref()).await?;
        let Recipe { models, position_weights, half_life_days, markov_order, .. } = recipe.clone();
        let key = (
            stages.journeys.version(),
            Recipe { models, position_weights, half_life_days, markov_order, ..Recipe::default() },
        );
        let classic = stages
            .classic
            .get(key, async { Ok(credit::classic(&assembled.journeys, recipe, self.monitor(Stage::Rules)).await) })
            .await?;
        let mut results = self.publish(results::before_network(&assembled, &classic, recipe));

        let Recipe { reading, network, device, seed, .. } = recipe.clone();
        let key = (stages.journeys.version(), Recipe { reading, network, device, seed, ..Recipe::default() });
        let wanted = ModelKind::ALL.into_iter().any(|model| model.needs_network() && recipe.wants(model))
            || !recipe.scorecards.is_empty();
        if !stages.network.holds(&key) || !wanted {
            self.list_customers(&assembled, None).await?;
            if self.scope == Scope::BeforeTraining || !wanted {
                return results::require_a_model(results, self.scope);
            }
        }
        let attempt = stages
            .network
            .get(key, network_stage::run(&assembled.journeys, saved.as_ref().as_ref(), recipe, self.host))
            .await?;
        match &*attempt {
            Attempt::Ran(network) => self.with_network(&assembled, network, results).await,
            Attempt::CannotLearn(reason) if !recipe.scorecards.is_empty() => {
                Err(Problem::new(format!("There can be no scorecards. {reason}")))
            }
            Attempt::CannotLearn(reason) => {
                self.list_customers(&assembled, None).await?;
                results.notices.push(reason.clone());
                results::require_a_model(
                    self.publish(Results { no_network: Some(reason.clone()), ..results }),
                    self.scope,
                )
            }
        }
    }

    async fn journeys(&self, files: &Files, saved: Option<&Saved>) -> Outcome<Rc<Assembled>> {
        let stages = self.stages;
        let Recipe { file, columns, conversion_value, attributes, channels, journeys, .. } = self.recipe.clone();
        let for_reading = crate::domain::FileOptions { date_order: None, decimal_mark: None, ..file.clone() };
        let key = (files.data.clone(), Recipe { file: for_reading, columns: columns.clone(), ..Recipe::default() });
        if !stages.tables.holds(&key) {
            stages.forget_journeys();
        }
        let tables =
            stages.tables.get(key, read_tables(&files.data, &file, &columns, self.monitor(Stage::Reading))).await?;

        // A saved model needs the attributes that it learnt from, whatever would be detected here.
        let is_in_files = |name: &&str| tables.iter().any(|table| table.find(name).is_some());
        let attributes = attributes.or_else(|| {
            Some(saved?.model.vocabulary.attribute_names().filter(is_in_files).map(str::to_owned).collect())
        });
        let recipe = Recipe { file, columns, conversion_value, attributes, channels, journeys, ..Recipe::default() };
        let previews = (self.scope != Scope::Results).then(|| journeys::previews(&tables, &recipe)).unwrap_or_default();
        self.show(|| Event::Files(previews.clone()));

        let key = ((stages.tables.version(), recipe.clone()), stages.saved.version());
        if !stages.journeys.holds(&key) {
            stages.forget_journeys();
        }
        let assembled =
            stages.journeys.get(key, journeys::assemble(&tables, &recipe, self.monitor(Stage::Journeys))).await?;
        self.show(|| Event::Profile(profile(&assembled)));
        self.update(|current| {
            (current.pinned, current.assembled) = (pinned(self.recipe, &previews, &assembled), Some(assembled.clone()))
        });
        Ok(assembled)
    }

    async fn with_network(&self, assembled: &Assembled, network: &Rc<NetworkStage>, base: Results) -> Outcome<Results> {
        let (recipe, stages) = (self.recipe, self.stages);
        self.update(|current| current.network = Some(network.clone()));
        let horizon_key =
            || (stages.network.version(), Recipe { horizon_days: recipe.horizon_days, ..Recipe::default() });
        let test =
            stages.test.get(horizon_key(), network.test(recipe.horizon_days, self.monitor(Stage::Scoring))).await?;
        let mut checks = Checks { test: *test, evidence_z: None, resamples: None };
        let so_far = |checks: &Checks| self.publish(results::with_network(base.clone(), network, checks, recipe));
        let mut results = so_far(&checks);

        let mut light = None;
        if recipe.checks && network.learner.is_some() {
            let key =
                (stages.journeys.version(), Recipe { reading: recipe.reading, seed: recipe.seed, ..Recipe::default() });
            let learner =
                stages.light.get(key, async { light_learner(&network.prepared, Seed::new(recipe.seed)) }).await?;
            checks.evidence_z = Some(
                *stages
                    .evidence
                    .get(stages.light.version(), evidence::z_score(&learner, self.monitor(Stage::Evidence)))
                    .await?,
            );
            (results, light) = (so_far(&checks), Some(learner));
        }
        if self.scope != Scope::Results || !recipe.scorecards.is_empty() {
            let predict = async {
                customers::predict(
                    &network.on_device(&network.scorer.model)?,
                    recipe.horizon_days,
                    self.monitor(Stage::Scoring),
                )
                .await
            };
            let predictions = stages.predictions.get(horizon_key(), predict).await?;
            self.update(|current| current.predictions = Some(predictions.clone()));
            self.list_customers(assembled, Some(predictions)).await?;
        }
        if let Some(light) = light.filter(|_| recipe.wants(ModelKind::Network)) {
            let resample = intervals::resample(&light, &assembled.journeys, self.monitor(Stage::Intervals));
            checks.resamples = Some(stages.resamples.get(stages.light.version(), resample).await?);
            results = so_far(&checks);
        }
        if self.scope != Scope::Results {
            let quality = stages.quality.get(horizon_key(), self.quality(network)).await?;
            self.host.emit(Event::Quality(Quality::clone(&quality)));
        }
        let current = self.project.current.borrow().clone();
        for id in &recipe.scorecards {
            results.scorecards.push(current.scorecard(id).await?);
        }
        Ok(results)
    }

    async fn quality(&self, network: &NetworkStage) -> Outcome<Quality> {
        let scorer = network.on_device(&network.held_out)?;
        let held_out =
            quality::held_out(&scorer, &network.split, self.recipe.horizon_days, self.monitor(Stage::Comparing))
                .await?;
        let warnings = leaks::warnings(&scorer.journeys).into_iter().chain(quality::simple_rivals(&held_out)).collect();
        Ok(Quality { held_out, warnings })
    }

    async fn list_customers(&self, assembled: &Assembled, predictions: Option<Rc<Predictions>>) -> Outcome<()> {
        if self.scope == Scope::Results {
            return Ok(());
        }
        let key = (self.stages.journeys.version(), predictions.as_ref().map(|_| self.stages.predictions.version()));
        let list = async {
            Ok(CustomerList::new(assembled.journeys.clone(), predictions, self.monitor(Stage::Scoring)).await)
        };
        let list = self.stages.customers.get(key, list).await?;
        self.update(|current| current.customers = Some(list));
        self.host.emit(Event::Customers(key.1.is_some()));
        Ok(())
    }
}

/// With the detected columns written in, next month's file is read the same way, or is refused.
fn pinned(recipe: &Recipe, files: &[FilePreview], assembled: &Assembled) -> Recipe {
    let mut files: Vec<&FilePreview> = files.iter().collect();
    files.sort_by_key(|file| (file.layout != Layout::Attributes, file.layout != Layout::Conversions));
    let columns: Columns =
        files.into_iter().flat_map(|file| file.roles.clone()).chain(recipe.columns.clone()).collect();
    let attributes = assembled.journeys.attributes.iter().map(|attribute| attribute.name.clone()).collect();
    Recipe {
        columns,
        conversion_value: assembled.conversion_value.clone(),
        attributes: Some(attributes),
        scorecards: Vec::new(),
        ..recipe.clone()
    }
}
