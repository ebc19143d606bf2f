//! Walks every series, and sums up its errors and its forecast.

use super::methods::Fitted;
use super::panel::{Panel, Series};
use super::past::{deviation, mean};
use super::walk::{Origin, Plan, Walk, walk};
use crate::domain::{Forecast, ForecastRecipe, Method, Outcome, Problem, SeriesForecast, largest_first, words};
use crate::engine::table::time;
use crate::engine::{Monitor, Seed};

const USUAL_ORIGINS: usize = 60;
const SHOWN_HORIZONS: usize = 6;

pub async fn forecast(panel: &Panel, recipe: &ForecastRecipe, seed: Seed, monitor: Monitor<'_>) -> Outcome<Forecast> {
    let (grid, steps) = (panel.grid, panel.known.len());
    let season = recipe.season.unwrap_or(grid.season());
    let usual = if grid.step_days < 1.0 {
        24
    } else if grid.step_days < 7.0 {
        14
    } else {
        6
    };
    let horizon = recipe.horizon.unwrap_or(usual.min(steps / 4).max(1));
    let longest = panel.series.iter().map(|series| series.values[0].len()).max().unwrap_or(0);
    if recipe.first_origin.is_some_and(|first| first >= longest) {
        let rows = words::counted(longest as f64, "step");
        return Err(Problem::new(format!(
            "`forecast.first_origin` leaves nothing to test on: the longest series has {rows}."
        )));
    }
    let shown = (SHOWN_HORIZONS * horizon).max(3 * season).min(steps);
    let mut all = Vec::new();
    for (done, series) in panel.series.iter().enumerate() {
        let plan = Plan {
            horizon,
            season,
            long_season: (grid.step_days < 1.0 && season == grid.season()).then_some(7 * season),
            origins: origins(series.values[0].len(), horizon, season, recipe),
            methods: recipe.methods.clone(),
            seed,
        };
        let walk =
            walk(&series.values, &panel.known[series.start..], &plan, monitor.part(done, panel.series.len())).await;
        all.push(summary(panel, series, &walk, shown));
    }
    Ok(Forecast {
        target: panel.measures[0].clone(),
        columns: panel.columns.clone(),
        step_days: grid.step_days,
        season,
        past: (steps - shown..steps).map(|step| grid.day_of(step)).collect(),
        future: (steps..steps + horizon).map(|step| grid.day_of(step)).collect(),
        series: largest_first(all, |series| series.total),
    })
}

/// By default they cover the last fifth of a series, or three horizons, but no more than half.
fn origins(count: usize, horizon: usize, season: usize, recipe: &ForecastRecipe) -> Vec<usize> {
    let usual = count - (count / 5).max(3 * horizon).min(count / 2);
    let first = recipe.first_origin.filter(|&first| first < count).unwrap_or(usual).max(1);
    // Where no whole horizon fits, the nearer steps can still be tested.
    let last = if first + horizon <= count { count - horizon } else { count - 1 };
    // A stride that shared a factor with the season would test only some of its steps.
    let is_coprime =
        |&stride: &usize| (2..=stride).all(|factor| !stride.is_multiple_of(factor) || !season.is_multiple_of(factor));
    let stride = recipe.origin_step.or_else(|| (last.saturating_sub(first) / USUAL_ORIGINS + 1..).find(is_coprime));
    (first..=last).step_by(stride.unwrap_or(1)).chain([count]).collect()
}

fn summary(panel: &Panel, series: &Series, walk: &Walk, shown: usize) -> SeriesForecast {
    let (values, known) = (&series.values[0], &panel.known[series.start..]);
    let (tests, last) = (&walk.origins[..walk.origins.len() - 1], &walk.origins[walk.origins.len() - 1]);
    let (horizon, paused) = (last.forecasts[&Method::Combination].len(), known.len() - values.len());
    let tested = last
        .forecasts
        .keys()
        .filter(|method| !tests.is_empty() && tests.iter().all(|origin| origin.forecasts.contains_key(method)));
    let errors: Vec<(Method, Errors)> =
        tested.map(|&method| (method, Errors::new(method, tests, values, known, horizon))).collect();
    let combined = errors
        .iter()
        .find(|(method, _)| *method == Method::Combination)
        .map(|(_, errors)| errors)
        .filter(|_| paused == 0);

    let forecast = if paused > 0 { vec![0.0; horizon] } else { last.forecasts[&Method::Combination].clone() };
    let total: f64 = forecast.iter().sum();
    let floor = if values.iter().all(|&value| value >= 0.0) { 0.0 } else { f64::MIN };
    let interval = |centre: f64, error: f64| {
        let reach = error * quantile(tests.len().min(1 + (values.len() - tests[0].step) / horizon.div_ceil(3)));
        [(centre - reach).max(floor), centre + reach]
    };
    let whole: Vec<f64> = values.iter().copied().chain(std::iter::repeat_n(0.0, paused)).collect();
    let latest = |values: &[f64]| values[values.len().saturating_sub(2 * horizon)..].iter().sum::<f64>();
    let trees = walk
        .fit
        .methods
        .iter()
        .find_map(|(_, fitted)| if let Fitted::Boosted(trees) = fitted { Some(trees) } else { None });
    SeriesForecast {
        name: series.name.clone(),
        recommended: Method::Combination,
        history: whole[whole.len().saturating_sub(shown)..].to_vec(),
        intervals: combined
            .iter()
            .flat_map(|errors| {
                forecast.iter().zip(errors.smoothed(horizon)).map(|(&centre, error)| interval(centre, error))
            })
            .collect(),
        total_interval: combined.and_then(|errors| Some(interval(total, errors.total?))),
        forecast,
        total,
        previous_total: whole.len().checked_sub(horizon).map(|start| whole[start..].iter().sum()),
        unit_cost: panel
            .spend
            .filter(|_| latest(values) > 0.0)
            .map(|spend| latest(&series.values[spend]) / latest(values)),
        is_seasonal: walk.fit.is_seasonal,
        origins: tests.len(),
        total_rmse: errors.iter().filter_map(|(method, errors)| Some((*method, errors.total?))).collect(),
        skipped: walk.failures.iter().map(|(&method, &reason)| (method, reason.to_owned())).collect(),
        rmse: errors
            .into_iter()
            .map(|(method, errors)| (method, errors.by_step))
            .filter(|(_, by_step)| !by_step.is_empty())
            .collect(),
        weights: last.weights.clone(),
        note: note(panel, series, paused, tests.len()),
        correlations: correlations(&panel.measures, &series.values),
        importance: largest_first(
            trees.into_iter().flat_map(|trees| trees.importance(&panel.measures[1..])),
            |&(_, part)| part,
        ),
    }
}

fn note(panel: &Panel, series: &Series, paused: usize, tests: usize) -> Option<String> {
    let values = &series.values[0];
    Some(if paused > 0 {
        let last = time::format(panel.grid.day_of(series.start + values.len() - 1));
        format!("It has had no rows since {}, so it is taken to have stopped.", last.trim_end_matches(" 00:00"))
    } else if values.len() > 1 && deviation(values) == 0.0 {
        "It has never changed, so the forecast is that it will not.".to_owned()
    } else if tests < 3 || values.len() < 2 * panel.grid.season() {
        format!(
            "It has only {}, too few to show a season or to test a method well.",
            words::counted(values.len() as f64, "step")
        )
    } else {
        return None;
    })
}

/// Student's t for 90%, closely, from so many independent errors.
fn quantile(errors: usize) -> f64 {
    let errors = errors as f64;
    1.645 + 1.53 / errors + 1.42 / errors.powi(2) + 1.72 / errors.powi(3)
}

/// One method's RMSE.
struct Errors {
    /// As far ahead as any origin could be scored.
    by_step: Vec<f64>,
    total: Option<f64>,
}

impl Errors {
    fn new(method: Method, origins: &[Origin], values: &[f64], known: &[bool], horizon: usize) -> Self {
        let error = |origin: &Origin, ahead: usize| {
            Some(
                values.get(origin.step + ahead).filter(|_| known[origin.step + ahead])?
                    - origin.forecasts[&method][ahead],
            )
        };
        let rmse = |error: &dyn Fn(&Origin) -> Option<f64>| {
            let squares: Vec<f64> = origins.iter().filter_map(error).map(|error| error * error).collect();
            (!squares.is_empty()).then(|| mean(&squares).sqrt())
        };
        let in_total = |origin: &Origin| {
            (origin.step + horizon <= values.len()).then(|| (0..horizon).filter_map(|ahead| error(origin, ahead)).sum())
        };
        Self {
            by_step: (0..horizon).map_while(|ahead| rmse(&|origin| error(origin, ahead))).collect(),
            total: rmse(&in_total),
        }
    }

    /// Each step's, pooled with its neighbours', and never less than an earlier step's.
    fn smoothed(&self, horizon: usize) -> impl Iterator<Item = f64> {
        let last = self.by_step.len().checked_sub(1);
        last.into_iter().flat_map(move |last| (0..horizon).map(move |ahead| (ahead.min(last), last))).scan(
            0.0,
            |largest: &mut f64, (ahead, last)| {
                let reach = ahead.min(2);
                *largest = largest.max(mean(&self.by_step[ahead - reach..=(ahead + reach).min(last)]));
                Some(*largest)
            },
        )
    }
}

/// None without a companion. A measure that never varies goes with nothing.
fn correlations(names: &[String], measures: &[Vec<f64>]) -> Vec<(String, Vec<f64>)> {
    let between = |a: &[f64], b: &[f64]| {
        let (mean_a, mean_b, spread) = (mean(a), mean(b), deviation(a) * deviation(b));
        let products: Vec<f64> = a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).collect();
        if spread > 0.0 { mean(&products) / spread } else { 0.0 }
    };
    let row =
        |(name, own): (&String, &Vec<f64>)| (name.clone(), measures.iter().map(|other| between(own, other)).collect());
    names.iter().zip(measures).filter(|_| names.len() > 1).map(row).collect()
}
