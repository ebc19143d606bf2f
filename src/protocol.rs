//! What the page or a script asks of the worker, and what comes back. Rows never travel in bulk.
//!
//! A request yields any number of [`Event`]s, and then one [`Answer`] or one problem.
//! Scripts get them as objects. The page gets them packed by postcard, which takes far less code to read,
//! but allows no skipped field and no untagged enum.

use serde::{Deserialize, Serialize};

use crate::domain::{
    Breakdown, BreakdownQuery, ColumnUse, CustomerPage, CustomerQuery, DataProfile, EpochLoss, Experiment, FilePreview,
    Findings, PASTED_SPEND, Paths, Quality, RankedPage, Recipe, Results, Scorecard, Stage, StudyResults, Task, WhatIf,
    Workings,
};

/// The name of the model inside a project, or of the sample's. It stands in for training until the settings change.
pub const PROJECT_MODEL: &str = "project-model.json";

/// Whether a data file is saved in a project. Pasted spend always is, since the user has no copy of it.
pub fn is_in_project(name: &str, with_data: bool) -> bool {
    with_data || name == PASTED_SPEND
}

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
    /// Says what the files that travel beside it hold. It changes nothing.
    Unpack,
    Customers(CustomerQuery),
    Scorecard(String, Option<WhatIf>),
    Breakdown(BreakdownQuery),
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

/// The page holds settings that attribution never hears of, so its recipe, as JSON, travels with what saves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Export {
    Sample,
    Model,
    Recipe(String),
    Credit,
    SetAsideRows,
    Scores(CustomerQuery),
    TouchCredit,
    /// The caller appends the data files that are in it, in order.
    Project {
        recipe: String,
        with_data: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unpacked {
    pub data: Vec<Piece>,
    pub model: Option<Piece>,
    pub recipe: Option<Box<Recipe>>,
}

/// One of the files that were sent, or a part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub name: String,
    pub source: usize,
    pub start: u64,
    pub size: u64,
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
    Paths(Paths),
    Workings(Workings),
    Quality(Quality),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Done,
    Unpacked(Unpacked),
    Results(Box<Results>),
    Customers(CustomerPage),
    Scorecard(Scorecard),
    Breakdown(Box<Breakdown>),
    Seconds(f64),
    Findings(Findings),
    File { name: String, text: String },
}

/// For the studies' engine. Recipes are JSON, and are about the files that travel beside them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StudyRequest {
    /// Which study suits the files.
    Recognise(String),
    /// What the recipe's study makes of each column.
    Inspect(String),
    Run(String),
    Cancel,
    Ranked {
        search: String,
        offset: usize,
        limit: usize,
    },
    Export,
    Sample(Task),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StudyAnswer {
    Done,
    Task(Option<Task>),
    Columns(Vec<ColumnUse>),
    Results(Box<StudyResults>),
    Ranked(RankedPage),
    File { name: String, text: String },
}
