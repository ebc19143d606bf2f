//! What the page or a script asks of the worker, and what comes back. Rows never travel in bulk.
//!
//! A request yields any number of [`Event`]s, and then one [`Answer`] or one problem.

use serde::{Deserialize, Serialize};

use crate::domain::{
    CustomerPage, CustomerQuery, DataProfile, EpochLoss, Experiment, FilePreview, Findings, Quality, Recipe, Results,
    Scorecard, Stage,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Analyses the files that travel beside it. The recipe is JSON, so that an unknown key is seen.
    Analyze {
        recipe: String,
        scope: Scope,
    },
    /// Stops whatever long work is running.
    Cancel,
    /// The recipe that a saved one among the files holds, if there is one.
    SavedRecipe,
    Customers(CustomerQuery),
    Scorecard(String),
    /// How long an experiment, or else training with the recipe's network, would take.
    Estimate(Option<Experiment>),
    Run(Experiment),
    Export(Export),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The results alone, as a script wants them.
    Results,
    /// Everything that the screens show.
    Screens,
    /// As `Screens`, stopping before the network trains.
    BeforeTraining,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Export {
    Sample,
    Model,
    Recipe,
    Credit,
    SetAsideRows,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Progress(Stage, f64),
    Epoch(EpochLoss),
    Files(Vec<FilePreview>),
    Profile(DataProfile),
    /// The results so far.
    Results(Box<Results>),
    /// The customer table has changed; says whether it has probabilities.
    Customers(bool),
    Quality(Quality),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Done,
    Recipe(Box<Recipe>),
    Results(Box<Results>),
    Customers(CustomerPage),
    Scorecard(Scorecard),
    Seconds(f64),
    Findings(Findings),
    File { name: String, text: String },
}
