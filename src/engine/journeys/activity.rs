//! Every row of the event logs, by customer and time, with the value of each column that describes it.

use std::ops::Range;
use std::rc::Rc;

use super::outcomes::Numbers;
use super::sources::{Source, classify, names_channels};
use super::{Journeys, leaks};
use crate::domain::{Layout, Outcome, Problem, Recipe, Remedy, Role, words};
use crate::engine::table::text::{Categories, squash};
use crate::engine::table::{Table, TextColumn};

/// Whether a table holds journeys, and not a row for each visitor or each day.
pub fn is_log(table: &Table) -> bool {
    let repeats = table.text(Role::Customer).is_some_and(|ids| ids.values.len() <= table.rows);
    let has_events =
        table.names(Role::Customer) && repeats && (names_channels(table) || table.roles.contains_key(&Role::Time));
    matches!(table.layout, Layout::Paths | Layout::Steps)
        && table.roles.contains_key(&Role::Conversion)
        && table.headers.len() < 12
        || table.layout == Layout::Events && has_events
}

pub struct Activity {
    pub journeys: Rc<Journeys>,
    pub has_channels: bool,
    /// Each column's name, and its values. Value 0 is a blank.
    pub columns: Vec<(String, Vec<String>)>,
    pub notices: Vec<String>,
    starts: Vec<u32>,
    days: Vec<f64>,
    /// For each column, each event's value.
    codes: Vec<Vec<u32>>,
}

impl Activity {
    pub fn new(tables: &[&Table], journeys: Rc<Journeys>, recipe: &Recipe) -> Outcome<Self> {
        let sources = classify(tables, recipe);
        let undated = sources.iter().find(|source| source.layout != Layout::Attributes && !source.has(Role::Time));
        if undated.is_some() || !journeys.clock.is_shared() {
            let file = undated.map_or("the file", |source| &source.table.name);
            let message = format!(
                "Who converts next needs a date on every event and conversion, and {file} has none. Export a log with dates, or choose the column (`columns.time`)."
            );
            return Err(Problem::new(message).with(Remedy::Columns));
        }
        let logs: Vec<&Source> = sources.iter().filter(|source| source.layout == Layout::Events).collect();
        let events = events(&logs, &journeys, recipe)?;
        let starts = (0..=journeys.customers() as u32)
            .map(|customer| events.partition_point(|event| event.customer < customer) as u32);
        let mut activity = Self {
            has_channels: logs
                .iter()
                .any(|log| [Role::Channel, Role::Source, Role::Medium].iter().any(|&role| log.has(role))),
            columns: Vec::new(),
            notices: Vec::new(),
            starts: starts.collect(),
            days: events.iter().map(|event| event.day).collect(),
            codes: Vec::new(),
            journeys,
        };
        let mut headers: Vec<&String> = logs.iter().flat_map(|log| &log.table.headers).collect();
        headers.sort_by_key(|header| squash(header));
        headers.dedup_by_key(|header| squash(header));
        for header in headers {
            let mut categories = Categories::default();
            let mut merge =
                |column: &TextColumn| column.values.iter().map(|text| categories.code(text)).collect::<Vec<u32>>();
            let columns = logs.iter().map(|log| describing(log, header, recipe));
            let merged: Vec<_> = columns.map(|column| column.map(|column| (column, merge(column)))).collect();
            let code = |event: &Event| {
                merged[event.log as usize]
                    .as_ref()
                    .map_or(0, |(column, merged)| merged[column.code(event.row as usize) as usize])
            };
            if categories.names.len() > 1 {
                activity.add_column(header, categories.names, events.iter().map(code).collect());
            }
        }
        Ok(activity)
    }

    /// A status that was filled in later, the same on all of a customer's rows, would let the future in.
    fn add_column(&mut self, header: &str, values: Vec<String>, codes: Vec<u32>) {
        let (mut people, mut varies) = (vec![[0.0; 2]; values.len()], false);
        for customer in 0..self.journeys.customers() {
            let own = &codes[self.starts[customer] as usize..self.starts[customer + 1] as usize];
            let outcome = usize::from(!self.journeys.conversions_of(customer).is_empty());
            own.first().inspect(|&&code| people[code as usize][outcome] += 1.0);
            varies |= own.windows(2).any(|pair| pair[0] != pair[1]);
        }
        if !varies && leaks::gives_away(&people) {
            return self.notices.push(format!("{} is not counted: it gives the outcome away.", words::quoted(header)));
        }
        self.columns.push((header.to_owned(), values));
        self.codes.push(codes);
    }

    /// A customer's events within some days, as places in `days` and `codes`.
    pub fn events(&self, customer: usize, days: &Range<f64>) -> Range<usize> {
        let start = self.starts[customer] as usize;
        let own = &self.days[start..self.starts[customer + 1] as usize];
        start + own.partition_point(|&day| day < days.start)..start + own.partition_point(|&day| day < days.end)
    }

    pub fn days(&self) -> &[f64] {
        &self.days
    }

    pub fn codes(&self, column: usize) -> &[u32] {
        &self.codes[column]
    }
}

struct Event {
    day: f64,
    customer: u32,
    log: u32,
    row: u32,
}

fn events(logs: &[&Source], journeys: &Journeys, recipe: &Recipe) -> Outcome<Vec<Event>> {
    let all_times: Vec<_> = logs.iter().filter_map(|log| log.table.times(Role::Time)).collect();
    let mut events = Vec::new();
    for ((source, times), log) in logs.iter().zip(&all_times).zip(0..) {
        let Some(ids) = source.text(Role::Customer) else { continue };
        let mut customers = vec![None; ids.values.len()];
        for customer in 0..journeys.customers() {
            ids.values.code(journeys.id(customer)).inspect(|&code| customers[code as usize] = Some(customer as u32));
        }
        let event = |(row, &day): (usize, &f64)| {
            let customer = customers[ids.code(row) as usize]
                .filter(|_| (journeys.span.start..=journeys.span.end).contains(&day))?;
            Some(Event { day, customer, log, row: row as u32 })
        };
        events.extend(times.days(recipe.file.date_order, &all_times)?.iter().enumerate().filter_map(event));
    }
    events.sort_unstable_by(|a, b| a.customer.cmp(&b.customer).then(a.day.total_cmp(&b.day)));
    Ok(events)
}

/// A column that says something about an event: one with no role, or the event's name.
fn describing<'a>(log: &Source<'a>, header: &str, recipe: &Recipe) -> Option<&'a TextColumn> {
    let index = log.table.find(header)?;
    let column = log.table.columns[index].as_text()?;
    match log.roles.iter().find(|role| log.table.roles[role] == index) {
        None => Some(column),
        Some(Role::Conversion) => {
            Some(column).filter(|_| !Numbers::counts(column, log.table, &recipe.file).is_mostly_read())
        }
        Some(_) => None,
    }
}
