//! The engine without a browser, for profiling and quick checks:
//! `cargo run --example analyze -- '{"checks": false}' journeys.csv`

use std::error::Error;

use futures::FutureExt;
use touchstone::domain::Task;
use touchstone::engine::Unobserved;
use touchstone::engine::table::Input;
use touchstone::project::{Project, Studies, recipe_file};
use touchstone::protocol::{Answer, Request, Scope, StudyRequest};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let recipe = arguments.next().ok_or("usage: analyze RECIPE_JSON FILE...")?;
    let open = |path: String| {
        std::fs::read(&path).map(|bytes| Input::from_bytes(path.rsplit('/').next().unwrap_or(&path), bytes))
    };
    let files = arguments.map(open).collect::<Result<Vec<_>, _>>()?;
    if recipe_file::resolve(None, &recipe)?.task != Task::Attribution {
        let answer = Studies::default().answer(StudyRequest::Run(recipe), &files, &Unobserved).now_or_never();
        println!("{:#}", serde_json::to_value(answer.ok_or("the engine paused")??)?["results"]);
    } else if let Answer::Results(results) = Project::default()
        .answer(Request::Analyze { recipe, scope: Scope::Results }, &files, &Unobserved)
        .now_or_never()
        .ok_or("the engine paused")??
    {
        println!("{}", serde_json::to_string_pretty(&results)?);
    }
    Ok(())
}
