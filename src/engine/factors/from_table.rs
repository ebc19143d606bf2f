//! Visitors from a table with a row for each.

use super::columns::{AN_ID, Candidate, chosen_part};
use super::screening::{Ids, Intake, Visitors};
use crate::domain::{Outcome, Part, Problem, Reason, Recipe, Remedy, Role, words};
use crate::engine::Monitor;
use crate::engine::journeys::Numbers;
use crate::engine::table::text::{is_missing, squash};
use crate::engine::table::{Stack, Table, TextColumn, TimeScale, is_id};

const TARGET_NAMES: &str =
    "target label y class goal goalreached bought buyer subscribed signedup response won success";
const MOST_COLUMNS: usize = 200;

/// The column that is likeliest to be the outcome.
pub fn target_of(table: &Table) -> Option<usize> {
    let by_role = |role| table.names(role).then(|| table.roles[&role]);
    let is_pair = |&index: &usize| table.columns[index].as_text().is_some_and(|column| column.values.len() <= 3);
    let by_name = |name| table.headers.iter().position(|header| squash(header) == name).filter(is_pair);
    let named = || TARGET_NAMES.split_whitespace().find_map(by_name);
    let last = || Some(table.headers.len() - 1).filter(is_pair);
    by_role(Role::Conversion)
        .filter(is_pair)
        .or_else(named)
        .or(by_role(Role::Conversion))
        .or(by_role(Role::Revenue))
        .or_else(last)
}

pub async fn from_table(tables: &[&Table], recipe: &Recipe, monitor: Monitor<'_>) -> Outcome<Visitors> {
    let (mut stack, factors) = (Stack::new(tables)?, &recipe.factors);
    let table = stack.first;
    for (key, names) in
        [("exclude", &factors.exclude), ("categories", &factors.categories), ("numbers", &factors.numbers)]
    {
        names.iter().try_for_each(|name| stack.named(name, &format!("factors.{key}")).map(drop))?;
    }
    if table.headers.len() > MOST_COLUMNS + factors.exclude.len() {
        let message =
            format!("Factors can be found among at most {MOST_COLUMNS} columns. Leave some out (`factors.exclude`).");
        return Err(Problem::new(message).with(Remedy::Columns));
    }
    let target =
        factors.target.as_ref().map(|name| stack.named(name, "factors.target")).transpose()?.or(target_of(table));
    let Some((target, outcome)) = target.and_then(|index| Some((index, stack.text(index)?))) else {
        let headers = words::list(table.headers.iter().map(words::quoted));
        let message = format!(
            "No column says who converted. Choose one that holds yes or no (`factors.target`). The columns are {headers}."
        );
        return Err(Problem::new(message).with(Remedy::Columns));
    };
    let counts = Numbers::conversions(&outcome, table, recipe)?;
    let fault = |row| counts.get(row).is_none().then_some(Reason::BadConversion);
    let rows = stack.sound_rows(fault, "Choose an outcome that holds yes or no (`factors.target`).")?;
    let counts: Vec<f64> = rows.iter().filter_map(|&row| counts.get(row as usize)).collect();
    let days = stack.days(&recipe.file)?.map(|days| rows.iter().map(|&row| days[row as usize]).collect::<Vec<f64>>());

    let mut intake = Intake::new(&table.headers[target], counts.iter().map(|&count| count > 0.0).collect(), factors)?;
    let mut ids = None::<TextColumn>;
    for (index, name) in table.headers.iter().enumerate().filter(|&(index, _)| index != target) {
        monitor.step(index, table.headers.len()).await;
        let times = days.as_ref().filter(|_| table.roles.get(&Role::Time) == Some(&index));
        let is_chosen = chosen_part(name, factors);
        let candidate = match (stack.text(index), times, table.times(Role::Time).map(|times| times.scale)) {
            (_, Some(days), Some(TimeScale::Calendar)) => Candidate::of_times(name, days),
            // Plain numbers under a name such as "time" or "day" measure something.
            (_, Some(days), scale) => {
                let unit = if scale == Some(TimeScale::Seconds) { 86_400.0 } else { 1.0 };
                let numbers = days.iter().map(|day| (day * unit) as f32).collect();
                Candidate::new(name, std::iter::repeat_n("", 20), &[], Some(numbers), factors)
            }
            (None, ..) => Candidate { name: name.clone(), features: Err(AN_ID) },
            (Some(column), ..) => {
                let is_customer = table.names(Role::Customer)
                    && table.roles[&Role::Customer] == index
                    && column.values.len() > rows.len() / 20;
                let is_number =
                    !(matches!(is_chosen, Some(Part::Unused | Part::Category)) || is_customer && is_id(name));
                let numbers = is_number.then(|| Numbers::measures(&column, table, &recipe.file)).transpose()?.flatten();
                let numbers = numbers
                    .map(|all| rows.iter().map(|&row| all.get(row as usize).unwrap_or(f64::NAN) as f32).collect());
                let codes: Vec<u32> = rows.iter().map(|&row| column.code(row as usize)).collect();
                let mut candidate = Candidate::new(name, column.values.iter(), &codes, numbers, factors);
                if is_customer && is_id(name) && is_chosen.is_none() {
                    candidate.features = Err("the visitor’s id");
                }
                if is_id(name) && candidate.features.is_err() && (ids.is_none() || is_customer) {
                    ids = Some(column);
                }
                candidate
            }
        };
        intake.take(candidate);
    }
    let mut notices = stack.notices();
    if counts.iter().any(|&count| count != 0.0 && count != 1.0) {
        notices.push(format!(
            "Each row is one visitor, who converted if {} is above zero.",
            words::quoted(&table.headers[target])
        ));
    }
    let ids = match ids
        .filter(|ids| 2 * rows.iter().filter(|&&row| is_missing(ids.get(row as usize))).count() < rows.len())
    {
        Some(ids) => Ids::Named(rows.iter().map(|&row| ids.code(row as usize)).collect(), ids.values),
        None => Ids::Lines(rows.iter().map(|&row| stack.locate(row as usize).1).collect()),
    };
    let days = days.filter(|_| table.times(Role::Time).is_some_and(|times| times.scale == TimeScale::Calendar));
    Ok(Visitors { rows_read: stack.rows_read(), set_aside: stack.set_aside(), ..intake.finish(ids, days, notices)? })
}
