//! Why an analysis could not go on, in words for the user.

use std::fmt;

use serde::{Deserialize, Serialize};

pub type Outcome<T> = Result<T, Problem>;

/// A refusal that names the cause and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub message: String,
    /// The setting that would settle it, so that the page can offer it.
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    Encoding,
    DateOrder,
    DecimalMark,
    Columns,
    /// The engine holds no analysis, as after a restart.
    Analyze,
    /// The GPU failed; the same work can run on the CPU.
    UseCpu,
    /// This engine has no WebGPU; the same work can run on the one that has.
    LoadGpuEngine,
    /// The recipe's task is a study, which has an engine of its own.
    LoadStudyEngine,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), remedy: None }
    }

    pub fn with(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub fn in_file(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}
