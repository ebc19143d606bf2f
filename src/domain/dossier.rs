//! Everything that an analysis found, as the JSON download and the workbook hold it.

use serde::{Deserialize, Serialize};

use super::{
    Breakdown, CustomerRow, DataProfile, Findings, Paths, Quality, RankedPage, Results, StudyResults, Task, Workings,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dossier {
    pub attribution: Option<Attribution>,
    pub studies: Vec<StudyResults>,
    /// The top of each study's list, if ids were asked for.
    pub ranked: Vec<(Task, RankedPage)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attribution {
    pub results: Results,
    pub profile: DataProfile,
    /// The recommended model's credit, split by each attribute in turn.
    pub breakdowns: Vec<(Option<String>, Breakdown)>,
    pub paths: Option<Paths>,
    pub workings: Option<Workings>,
    pub quality: Option<Quality>,
    pub findings: Vec<Findings>,
    /// The likeliest open customers, if ids were asked for.
    pub customers: Vec<CustomerRow>,
}
