//! Series from journeys: each day's conversions, by the channel of their last touch.

use super::grid::Grid;
use super::panel::{Panel, Row};
use crate::domain::{Outcome, Problem};
use crate::engine::journeys::{Assembled, Clock};

/// A last day that ends sooner than this, as a part of a day, is taken as cut short.
const WHOLE_DAY: f64 = 0.9;

pub fn from_journeys(assembled: &Assembled) -> Outcome<Panel> {
    let journeys = &assembled.journeys;
    if journeys.clock != Clock::Calendar {
        return Err(Problem::new(
            "A forecast needs dates, and these journeys have none. Add hourly or daily ad statistics, or a log with dates.",
        ));
    }
    let (grid, last) = (Grid::daily(journeys.span.start), journeys.span.end);
    let is_cut_short = last.fract() > 0.0 && last.fract() < WHOLE_DAY;
    let (steps, channels) = (grid.step_of(last) + usize::from(!is_cut_short), journeys.channels.len());
    let row = |series: usize, day: f64, figures: [f64; 2]| -> Row {
        (series as u32, grid.step_of(day) as u32, figures.to_vec())
    };

    let mut touches = std::collections::BTreeMap::new();
    for (channel, &day) in journeys.touch_channels.iter().zip(&journeys.touch_days) {
        *touches.entry((channel.index(), grid.step_of(day))).or_insert(0.0) += 1.0;
    }
    let mut rows: Vec<Row> =
        touches.into_iter().map(|((channel, step), count)| row(channel, grid.day_of(step), [0.0, count])).collect();
    for (journey, conversion) in journeys.converting() {
        let channel = journey.touches.last().map_or(channels, |touch| journeys.touch_channels[touch].index());
        rows.push(row(channel, conversion.day, [conversion.count, 0.0]));
    }
    rows.retain(|&(_, step, _)| (step as usize) < steps);
    if steps < 2 || rows.is_empty() {
        return Err(Problem::new(
            "The journeys cover less than two whole days, so there is no past to learn from. Export a longer period.",
        ));
    }
    let names = journeys.channels.iter().cloned().chain(["(no touch)".to_owned()]).collect();
    let panel = Panel::new(names, vec!["Conversions".to_owned(), "Touches".to_owned()], grid, rows)?;
    let notices = ["Each day's conversions are counted for the channel of their last touch.".to_owned()].into_iter();
    let notices =
        notices.chain(is_cut_short.then(|| "The log's last day is cut short, and is left out.".to_owned())).collect();
    Ok(Panel { rows_read: assembled.totals.rows_read, set_aside: assembled.set_aside.clone(), notices, ..panel })
}
