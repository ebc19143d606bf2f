//! An engine that lives on holds its latest analysis, and nothing of earlier ones.

use serde_json::json;
use touchstone::project::Project;

use crate::recorder::recorded;
use crate::support::*;

#[test]
fn twenty_loads_and_trainings_leave_no_byte_behind() {
    let (project, logs) = (Project::default(), [shop(1_000, 1), shop(1_200, 2)]);
    let load_both = || {
        for log in &logs {
            let (_, results) = recorded(&project, &csv(log.clone()), &json!({ "network": { "epochs": 2 } }));
            assert!(results.network.is_some());
        }
    };
    load_both();
    assert_eq!(allocation_counter::measure(|| (0..10).for_each(|_| load_both())).bytes_current, 0);
}
