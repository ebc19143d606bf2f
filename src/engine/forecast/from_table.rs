//! Series from ad statistics: which columns are the time, the target, the groups and the companions.

use std::collections::BTreeMap;

use super::grid::Grid;
use super::panel::{Panel, Row};
use crate::domain::{ColumnUse, Outcome, Part, Problem, Reason, Recipe, Remedy, Role, words};
use crate::engine::journeys::{Numbers, is_log};
use crate::engine::table::text::{Categories, is_missing, squash};
use crate::engine::table::{
    Column, Stack, Table, TextColumn, TimeScale, is_id, number, suggests, suggests_group, words_of,
};

/// Parts of names, the best first.
const TARGETS: [&str; 8] = ["click", "klick", "клик", "conversion", "session", "visit", "order", "impression"];
const COMPANIONS: [&str; 5] = ["impression", "spend", "spent", "cost", "conversion"];
/// A column with one of these words in its name cannot be summed.
const RATIOS: &str = "avg average mean rate ratio ctr cpc cpm cpa cvr roas position share per percent frequency score";
const DETECTED_COMPANIONS: usize = 2;

/// Whether a table has a time and a figure to forecast, and is no log of customers.
pub fn holds_statistics(table: &Table) -> bool {
    let is_measure = |(header, column): (&String, &Column)| {
        let mut values =
            column.as_text().into_iter().flat_map(|column| column.values.iter()).filter(|text| !is_missing(text));
        !is_id(header) && values.next().is_some_and(number::is_figure)
    };
    let names_counts =
        table.headers.iter().any(|header| ["clicks", "impressions"].iter().any(|name| squash(header).contains(name)));
    table.roles.contains_key(&Role::Time)
        && table.headers.iter().zip(&table.columns).any(is_measure)
        && (names_counts || !is_log(table))
}

pub fn from_table(tables: &[&Table], recipe: &Recipe) -> Outcome<Panel> {
    let mut stack = Stack::new(tables)?;
    let (table, texts): (_, Vec<_>) =
        (stack.first, (0..stack.first.headers.len()).map(|index| stack.text(index)).collect());
    let is_dated = table.times(Role::Time).is_some_and(|times| times.scale == TimeScale::Calendar);
    let Some(days) = stack.days(&recipe.file)?.filter(|_| is_dated) else {
        return Err(refusal(
            "No column holds dates. Choose one (`columns.time`), or export a row for each hour or day.",
            table,
        ));
    };
    let mut figures = Vec::new();
    for (header, text) in table.headers.iter().zip(&texts) {
        let column = text.as_ref().filter(|_| !is_id(header));
        figures.push(column.map(|column| Numbers::measures(column, table, &recipe.file)).transpose()?.flatten());
    }
    let measures = choose_measures(&stack, &figures, recipe)?;
    let value = |measure: usize, row: usize| figures[measure].as_ref()?.get(row);
    let fault = |row: usize| match value(measures[0], row) {
        _ if days[row].is_nan() => Some(Reason::NoTime),
        figure => figure.is_none_or(f64::is_nan).then_some(Reason::BadNumber),
    };
    let rows = stack.sound_rows(fault, "Check the time (`columns.time`) and the target (`forecast.target`).")?;
    let grid = Grid::detect(rows.iter().map(|&row| days[row as usize]).collect());
    let grid = grid.ok_or_else(|| {
        refusal(
            "Every row has the same time, so there is no past to learn from. Export a row for each hour or day.",
            table,
        )
    })?;
    let steps: Vec<u32> =
        rows.iter().map(|&row| grid.step_of(days[row as usize]).min(u32::MAX as usize) as u32).collect();

    let groups = match &recipe.forecast.groups {
        Some(names) => names.iter().map(|name| stack.named(name, "forecast.groups")).collect::<Outcome<Vec<_>>>()?,
        None => (0..texts.len()).filter(|&index| figures[index].is_none()).collect(),
    };
    let Groups { used, names, of_row } =
        Groups::new(table, &texts, groups, &rows, &steps, recipe.forecast.groups.is_none());
    let row = |((&row, step), series): ((&u32, u32), u32)| -> Row {
        (
            series,
            step,
            measures
                .iter()
                .map(|&measure| value(measure, row as usize).filter(|figure| !figure.is_nan()).unwrap_or(0.0))
                .collect(),
        )
    };
    let headers = measures.iter().map(|&measure| table.headers[measure].clone()).collect();
    let panel = Panel::new(names, headers, grid, rows.iter().zip(steps).zip(of_row).map(row).collect())?;
    let part = |index: usize| match measures.iter().position(|&measure| measure == index) {
        Some(0) => Part::Target,
        Some(_) => Part::Number,
        None if used.contains(&index) => Part::Category,
        None if table.roles[&Role::Time] == index => Part::Time,
        None => Part::Unused,
    };
    Ok(Panel {
        columns: table
            .headers
            .iter()
            .enumerate()
            .map(|(index, name)| ColumnUse { name: name.clone(), part: part(index), flag: None })
            .collect(),
        rows_read: stack.rows_read(),
        set_aside: stack.set_aside(),
        notices: [stack.notices(), panel.notices].concat(),
        spend: measures.iter().position(|&measure| is_spend(&table.headers[measure])).filter(|&place| place > 0),
        ..panel
    })
}

fn refusal(message: &str, table: &Table) -> Problem {
    Problem::new(format!("{message} The columns are {}.", words::list(table.headers.iter().map(words::quoted))))
        .with(Remedy::Columns)
}

fn is_spend(header: &str) -> bool {
    suggests(header, Role::Spend)
}

/// The target's column, and then its companions'.
fn choose_measures(stack: &Stack, figures: &[Option<Numbers>], recipe: &Recipe) -> Outcome<Vec<usize>> {
    let (table, chosen) = (stack.first, &recipe.forecast);
    let named = |name: &String, key: &str| {
        let index = stack.named(name, key)?;
        let wordy =
            || Problem::new(format!("{} (`{key}`) does not hold numbers.", words::quoted(name))).with(Remedy::Columns);
        figures[index].as_ref().map(|_| index).ok_or_else(wordy)
    };
    let is_group = |index: usize| chosen.groups.iter().flatten().any(|name| table.find(name) == Some(index));
    let is_ratio = |index: usize| {
        words_of(&table.headers[index]).iter().any(|word| RATIOS.split_whitespace().any(|ratio| ratio == word))
    };
    let mut sums: Vec<usize> =
        (0..figures.len()).filter(|&index| figures[index].is_some() && !is_ratio(index) && !is_group(index)).collect();
    sums.sort_by_key(|&index| (table.headers[index].len(), squash(&table.headers[index])));
    let with = |part: &str| sums.iter().copied().find(|&index| squash(&table.headers[index]).contains(part));
    let detected = || TARGETS.into_iter().find_map(with).or(sums.iter().copied().min());
    let target = chosen.target.as_ref().map(|name| named(name, "forecast.target")).transpose()?.or_else(detected);
    let target =
        target.ok_or_else(|| refusal("No column holds counts to forecast. Choose one (`forecast.target`).", table))?;

    let mut measures = vec![target];
    let spend = sums.iter().copied().find(|&index| is_spend(&table.headers[index]));
    let (companions, most) = match &chosen.companions {
        Some(names) => {
            (names.iter().map(|name| named(name, "forecast.companions")).collect::<Outcome<_>>()?, usize::MAX)
        }
        None => (
            spend.into_iter().chain(COMPANIONS.into_iter().filter_map(with)).chain(sums.clone()).collect::<Vec<_>>(),
            DETECTED_COMPANIONS,
        ),
    };
    for companion in companions {
        if !measures.contains(&companion) && measures.len() <= most {
            measures.push(companion);
        }
    }
    Ok(measures)
}

struct Groups {
    used: Vec<usize>,
    names: Vec<String>,
    of_row: Vec<u32>,
}

impl Groups {
    /// With `sifts`, a column is used only if it tells apart rows of one step that the columns before it do not.
    fn new(
        table: &Table,
        texts: &[Option<TextColumn>],
        mut columns: Vec<usize>,
        rows: &[u32],
        steps: &[u32],
        sifts: bool,
    ) -> Self {
        let size = |index: usize| texts[index].as_ref().map_or(0, |column| column.values.len());
        if sifts {
            columns.retain(|&index| 2 * size(index) <= rows.len());
            columns.sort_by_key(|&index| {
                (
                    is_id(&table.headers[index]),
                    !suggests_group(&table.headers[index]),
                    size(index),
                    squash(&table.headers[index]),
                )
            });
        }
        let mut groups = Self { used: Vec::new(), names: vec![String::new()], of_row: vec![0; rows.len()] };
        let cells = |of_row: &[u32]| {
            let mut cells: Vec<(u32, u32)> = of_row.iter().copied().zip(steps.iter().copied()).collect();
            cells.sort_unstable();
            cells.chunk_by(|a, b| a == b).count()
        };
        for (index, column) in columns.into_iter().filter_map(|index| Some((index, texts[index].as_ref()?))) {
            let finer = groups.split_by(index, column, rows);
            let is_named_group = suggests_group(&table.headers[index])
                && (finer.names.len() > groups.names.len() || groups.used.is_empty());
            if !sifts || is_named_group || cells(&finer.of_row) > cells(&groups.of_row) {
                groups = finer;
            }
        }
        if groups.used.is_empty() {
            groups.names = vec!["All".to_owned()];
        }
        groups
    }

    fn split_by(&self, index: usize, column: &TextColumn, rows: &[u32]) -> Self {
        let mut categories = Categories::default();
        let merged: Vec<u32> = column.values.iter().map(|text| categories.code(text)).collect();
        let (mut known, mut names) = (BTreeMap::new(), Vec::new());
        let mut group = |(&row, &before): (&u32, &u32)| {
            let value = merged[column.code(row as usize) as usize];
            *known.entry((before, value)).or_insert_with(|| {
                let joint = if self.used.is_empty() { "" } else { " / " };
                names.push(format!("{}{joint}{}", self.names[before as usize], categories.names[value as usize]));
                names.len() as u32 - 1
            })
        };
        let of_row = rows.iter().zip(&self.of_row).map(&mut group).collect();
        Self { used: [&self.used[..], &[index]].concat(), names, of_row }
    }
}
