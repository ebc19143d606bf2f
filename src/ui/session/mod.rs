//! Everything that the screens share, and what the user can set going.

mod files;

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::bridge::{Engine, Failure, to_json};
use super::file_choice::{download, text_file};
use super::route::Screen;
use crate::decision;
use crate::domain::{
    Budget, BudgetRecipe, CustomerQuery, DataProfile, EpochLoss, Experiment, FilePreview, Findings, Outcome, Paths,
    Problem, Quality, Recipe, Remedy, Results, Scorecard, Stage, Workings,
};
use crate::protocol::{Answer, Event, Export, PROJECT_MODEL, Request, Scope};

/// A run that is expected to take longer than this waits for the user's word.
const ASK_FIRST_SECONDS: f64 = 20.0;

#[derive(Clone, PartialEq)]
pub enum Activity {
    Idle,
    Working,
    /// An experiment, or else training, and the seconds that it may take.
    Asking(Option<Experiment>, f64),
    Cancelled,
    Failed(Problem),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    pub stage: Stage,
    pub fraction: f64,
    pub stage_started_ms: f64,
}

#[derive(Clone, Copy)]
pub struct Session {
    engine: StoredValue<Engine, LocalStorage>,
    /// Counts long runs, so that a late word from an earlier one is ignored.
    run: StoredValue<u32>,
    /// Journeys, their side files and spend.
    pub files: RwSignal<Vec<File>, LocalStorage>,
    /// A saved model, which stands in for training.
    pub model: RwSignal<Option<File>, LocalStorage>,
    /// How many sets of files are being checked before they open.
    pub opening: RwSignal<u32>,
    /// Whether closing the tab would lose nothing.
    pub is_saved: RwSignal<bool>,
    /// Of the report and the project.
    pub title: RwSignal<String>,
    pub recipe: RwSignal<Recipe>,
    pub activity: RwSignal<Activity>,
    pub progress: RwSignal<Option<Progress>>,
    /// Something that happened beside the work, such as a restart of the engine.
    pub remark: RwSignal<Option<String>>,
    /// Why a file could not be opened or saved. What is open is unharmed.
    pub refusal: RwSignal<Option<String>>,
    /// Whether the figures on show are from before the last change of settings.
    pub stale: RwSignal<bool>,
    pub previews: RwSignal<Vec<FilePreview>>,
    pub profile: RwSignal<Option<Arc<DataProfile>>>,
    pub results: RwSignal<Option<Arc<Results>>>,
    pub losses: RwSignal<Vec<EpochLoss>>,
    pub quality: RwSignal<Option<Arc<Quality>>>,
    pub findings: RwSignal<Vec<Findings>>,
    /// Whether the customer table has probabilities; `None` while there is no table.
    pub customers: RwSignal<Option<bool>>,
    pub customer_query: RwSignal<CustomerQuery>,
    pub compared: RwSignal<Vec<Scorecard>>,
    pub paths: RwSignal<Option<Arc<Paths>>>,
    pub workings: RwSignal<Option<Arc<Workings>>>,
    pub budget: Memo<Outcome<Option<Budget>>>,
}

pub fn session() -> Session {
    expect_context()
}

impl Session {
    pub fn new() -> Self {
        let (recipe, results) = (RwSignal::<Recipe>::default(), RwSignal::<Option<Arc<Results>>>::default());
        let engine = StoredValue::new_local(Engine::new());
        // Once the first screen has been drawn.
        request_animation_frame(move || engine.read_value().warm_up());
        Self {
            engine,
            run: StoredValue::new(0),
            files: RwSignal::new_local(Vec::new()),
            model: RwSignal::new_local(None),
            opening: RwSignal::default(),
            is_saved: RwSignal::default(),
            title: RwSignal::new("Attribution report".to_owned()),
            refusal: RwSignal::default(),
            recipe,
            activity: RwSignal::new(Activity::Idle),
            progress: RwSignal::default(),
            remark: RwSignal::default(),
            stale: RwSignal::default(),
            previews: RwSignal::default(),
            profile: RwSignal::default(),
            results,
            losses: RwSignal::default(),
            quality: RwSignal::default(),
            findings: RwSignal::default(),
            customers: RwSignal::default(),
            customer_query: RwSignal::default(),
            compared: RwSignal::default(),
            paths: RwSignal::default(),
            workings: RwSignal::default(),
            budget: Memo::new(move |_| {
                results.get().map_or(Ok(None), |results| decision::budget(&results, &recipe.read().budget))
            }),
        }
    }

    pub fn is_working(self) -> bool {
        self.activity.with(|activity| *activity == Activity::Working) || self.opening.get() > 0
    }

    /// Changes the recipe, and reruns what that affects.
    pub fn change(self, change: impl FnOnce(&mut Recipe)) {
        let mut recipe = self.recipe.get_untracked();
        change(&mut recipe);
        if recipe != self.recipe.get_untracked() {
            if recipe.for_training() != self.recipe.read_untracked().for_training() {
                self.model.write().take_if(|model| model.name() == PROJECT_MODEL);
            }
            self.recipe.set(recipe);
            self.analyse();
        }
    }

    /// Changes the budget's settings, which the engine need not hear of.
    pub fn plan(self, change: impl FnOnce(&mut BudgetRecipe)) {
        change(&mut self.recipe.write().budget);
        self.is_saved.set(false);
    }

    pub fn analyse(self) {
        self.start_analysis(false);
    }

    /// Goes ahead with what the user was asked about.
    pub fn confirm(self, experiment: Option<Experiment>) {
        match experiment {
            Some(experiment) => self.long_run(async move |run| self.run_experiment(run, experiment).await),
            None => self.start_analysis(true),
        }
    }

    pub fn experiment(self, experiment: Experiment) {
        self.long_run(async move |run| match self.ask_long(run, Request::Estimate(Some(experiment))).await? {
            Answer::Seconds(seconds) if seconds > ASK_FIRST_SECONDS => Ok(Activity::Asking(Some(experiment), seconds)),
            _ => self.run_experiment(run, experiment).await,
        });
    }

    pub fn cancel(self) {
        *self.run.write_value() += 1;
        self.activity.set(Activity::Cancelled);
        if self.stale.get_untracked() {
            self.forget_results();
        }
        spawn_local(async move { _ = self.engine.get_value().ask(&Request::Cancel, &[], |_| {}).await });
    }

    /// A quick question about the current analysis; `None` if it has been overtaken.
    pub async fn ask(self, request: Request) -> Option<Answer> {
        let run = self.run.get_value();
        let outcome = self.engine.get_value().ask(&request, &[], |_| {}).await;
        let is_lost =
            matches!(outcome, Err(Failure::Crash(_) | Failure::Problem(Problem { remedy: Some(Remedy::Analyze), .. })));
        if is_lost && run == self.run.get_value() && !untrack(|| self.is_working()) {
            self.remark.set(Some(RESTARTED.to_owned()));
            self.analyse();
        }
        outcome.ok()
    }

    /// The answer to a question that changes. The last one stays on show until the next comes.
    pub fn follow(self, request: impl Fn() -> Option<Request> + 'static) -> ReadSignal<Option<Answer>> {
        let (answer, latest) = (RwSignal::new(None), StoredValue::new(0_u32));
        Effect::new(move || {
            *latest.write_value() += 1;
            let (Some(request), number) = (request(), latest.get_value()) else { return answer.set(None) };
            spawn_local(async move {
                let found = self.ask(request).await;
                if latest.try_get_value() == Some(number) {
                    answer.set(found);
                }
            });
        });
        answer.read_only()
    }

    pub fn export(self, export: Export) {
        spawn_local(async move { self.ask(Request::Export(export)).await.into_iter().for_each(save) });
    }

    /// With progress and Cancel.
    pub fn export_long(self, export: Export) {
        self.long_run(async move |run| {
            self.ask_long(run, Request::Export(export)).await.map(save).map(|()| Activity::Idle)
        });
    }

    fn start_analysis(self, confirmed: bool) {
        self.stale.set(true);
        self.is_saved.set(false);
        self.losses.set(Vec::new());
        self.quality.set(None);
        self.findings.set(Vec::new());
        self.customers.set(None);
        self.paths.set(None);
        self.workings.set(None);
        self.compared.set(Vec::new());
        self.long_run(async move |run| {
            let outcome = match self.run_analysis(run, confirmed).await {
                Err(Failure::Crash(_)) if run == self.run.get_value() => {
                    self.remark.set(Some(RESTARTED.to_owned()));
                    self.run_analysis(run, confirmed).await
                }
                outcome => outcome,
            };
            if outcome.is_err() && run == self.run.get_value() && self.stale.get_untracked() {
                self.forget_results();
                Screen::Data.show();
            }
            outcome
        });
    }

    async fn run_analysis(self, run: u32, confirmed: bool) -> Result<Activity, Failure> {
        let analyse = async |recipe: String, scope| self.ask_long(run, Request::Analyze { recipe, scope }).await;
        let own_recipe = || to_json(&self.recipe.get_untracked());
        let network = self.recipe.with_untracked(|recipe| recipe.network.resolve());
        if !confirmed && network.may_take_long() && self.model.read_untracked().is_none() {
            let Answer::Results(results) = analyse(own_recipe(), Scope::BeforeTraining).await? else {
                return Ok(Activity::Idle);
            };
            if results.network.is_some() {
                return Ok(Activity::Idle);
            }
            match self.ask_long(run, Request::Estimate(None)).await {
                Ok(Answer::Seconds(seconds)) if seconds > ASK_FIRST_SECONDS => {
                    return Ok(Activity::Asking(None, seconds));
                }
                Ok(_) | Err(Failure::Problem(_)) => {}
                Err(failure) => return Err(failure),
            }
        }
        analyse(own_recipe(), Scope::Screens).await.map(|_| Activity::Idle)
    }

    async fn run_experiment(self, run: u32, experiment: Experiment) -> Result<Activity, Failure> {
        if let Answer::Findings(found) = self.ask_long(run, Request::Run(experiment)).await? {
            self.findings.update(|findings| {
                findings.retain(|old| std::mem::discriminant(old) != std::mem::discriminant(&found));
                findings.push(found);
            });
        }
        Ok(Activity::Idle)
    }

    /// `work` is told its run's number, and gives what the page is doing once it is over.
    fn long_run(self, work: impl AsyncFnOnce(u32) -> Result<Activity, Failure> + 'static) {
        *self.run.write_value() += 1;
        let run = self.run.get_value();
        self.activity.set(Activity::Working);
        self.progress.set(None);
        spawn_local(async move {
            let activity = match work(run).await {
                Ok(activity) => activity,
                Err(Failure::Cancelled) => Activity::Cancelled,
                Err(Failure::Problem(problem)) => Activity::Failed(problem),
                Err(Failure::Crash(cause)) => Activity::Failed(Problem::new(format!(
                    "The engine stopped, perhaps for lack of memory. Your files and settings are kept: try again, or use a shorter date range. ({cause})"
                ))),
            };
            if run == self.run.get_value() {
                self.activity.set(activity);
            }
        });
    }

    async fn ask_long(self, run: u32, request: Request) -> Result<Answer, Failure> {
        let is_current = move || run == self.run.get_value();
        let on_event = move |event| {
            if is_current() {
                self.take(event);
            }
        };
        if !is_current() {
            return Err(Failure::Cancelled);
        }
        let outcome = self.engine.get_value().ask(&request, &self.all_files(), on_event).await;
        if is_current() { outcome } else { Err(Failure::Cancelled) }
    }

    fn take(self, event: Event) {
        match event {
            Event::Progress(stage, fraction) => {
                let going_on = self
                    .progress
                    .get_untracked()
                    .filter(|last| last.stage == stage && last.fraction <= fraction + 0.01);
                if stage == Stage::Training && going_on.is_none() {
                    self.losses.set(Vec::new());
                }
                let stage_started_ms = going_on.map_or_else(js_sys::Date::now, |last| last.stage_started_ms);
                self.progress.set(Some(Progress { stage, fraction, stage_started_ms }));
            }
            Event::Epoch(loss) => self.losses.write().push(loss),
            Event::Files(previews) if self.previews.with_untracked(|shown| *shown != previews) => {
                self.previews.set(previews)
            }
            Event::Files(_) => {}
            Event::Profile(profile) => self.profile.set(Some(Arc::new(profile))),
            Event::Results(results) => {
                if let Some(network) = &results.network {
                    self.losses.set(network.losses.clone());
                }
                self.results.set(Some(results.into()));
                self.stale.set(false);
            }
            Event::Customers(has_predictions) => self.customers.set(Some(has_predictions)),
            Event::Paths(paths) => self.paths.set(Some(Arc::new(paths))),
            Event::Workings(workings) => self.workings.set(Some(Arc::new(workings))),
            Event::Quality(quality) => self.quality.set(Some(Arc::new(quality))),
        }
    }

    fn forget_results(self) {
        self.profile.set(None);
        self.results.set(None);
        self.customer_query.set(CustomerQuery::default());
        self.stale.set(false);
    }
}

fn save(answer: Answer) {
    if let Answer::File { name, text } = answer {
        text_file(&name, &text).and_then(|file| download(&name, &file));
    }
}

const RESTARTED: &str = "The engine stopped unexpectedly and was restarted. Your files and settings were kept.";
