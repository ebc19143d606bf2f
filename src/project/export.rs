//! The files that the user can save.

use super::{Current, Host, ready, recipe_file};
use crate::domain::words::spreadsheet_text;
use crate::domain::{Credit, Outcome, Problem, Results, Stage};
use crate::engine::Monitor;
use crate::engine::journeys::Assembled;
use crate::engine::network::model_file;
use crate::engine::simulate;
use crate::protocol::{Answer, Export};

pub(super) async fn file(current: &Current, export: Export, host: &dyn Host) -> Outcome<Answer> {
    let (name, text) = match export {
        Export::Sample => ("sample-journeys.csv", simulate::sample(Monitor::new(host, Stage::Reading)).await.csv),
        Export::Model => {
            let evidence = current.results.as_ref().and_then(|results| results.network.as_ref()?.evidence);
            ("touchstone-model.json", model_file::save(&ready(current.network.as_ref())?.scorer.model, evidence)?)
        }
        Export::Recipe => {
            ("touchstone-recipe.json", recipe_file::save(ready(current.assembled.as_ref().map(|_| &current.pinned))?))
        }
        Export::Credit => ("channel-credit.csv", to_csv(credit_rows(ready(current.results.as_ref())?))?),
        Export::SetAsideRows => ("rows-set-aside.csv", to_csv(set_aside_rows(ready(current.assembled.as_ref())?))?),
    };
    Ok(Answer::File { name: name.to_owned(), text })
}

fn credit_rows(results: &Results) -> Vec<[String; 6]> {
    let mut rows = vec![
        ["Model", "Channel", "Conversions", "Revenue", "Conversions, low (90%)", "Conversions, high (90%)"]
            .map(str::to_owned),
    ];
    for (model, credit) in &results.attribution {
        let Credit { conversions, revenue, intervals, .. } = credit;
        let channels = conversions.iter().map(|(name, &count)| {
            (name.as_str(), count, revenue[name], intervals.as_ref().map(|intervals| intervals[name]))
        });
        let baseline = credit
            .baseline
            .zip(credit.baseline_revenue)
            .map(|(count, revenue)| ("(baseline)", count, revenue, credit.baseline_interval));
        let unattributed = ("(unattributed)", credit.unattributed, credit.unattributed_revenue, None);
        for (name, count, revenue, interval) in channels.chain(baseline).chain([unattributed]) {
            let [low, high] =
                [0, 1].map(|end| interval.map(|interval| format!("{:.4}", interval[end])).unwrap_or_default());
            rows.push([
                model.label().to_owned(),
                spreadsheet_text(name),
                format!("{count:.4}"),
                format!("{revenue:.4}"),
                low,
                high,
            ]);
        }
    }
    rows
}

fn set_aside_rows(assembled: &Assembled) -> impl Iterator<Item = [String; 3]> {
    let rows = assembled.ledgers.iter().flat_map(|(file, ledger)| {
        ledger
            .lines()
            .into_iter()
            .map(|(line, reason)| [spreadsheet_text(file), line.to_string(), reason.label().to_owned()])
    });
    [["File", "Line", "Reason"].map(str::to_owned)].into_iter().chain(rows)
}

fn to_csv<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Outcome<String> {
    let failed = |error: &dyn std::fmt::Display| Problem::new(format!("The file could not be written: {error}."));
    // Excel reads UTF-8 only after a byte-order mark.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(|error| failed(&error))?;
    String::from_utf8(writer.into_inner().map_err(|error| failed(&error))?).map_err(|error| failed(&error))
}
