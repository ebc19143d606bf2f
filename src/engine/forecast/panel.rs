//! Rows to series with a value at every step.

use super::grid::Grid;
use crate::domain::{ColumnUse, Outcome, Problem, Remedy, SetAside, words};
use crate::engine::table::time;

const MOST_SERIES: usize = 1_000;
const MOST_STEPS: usize = 200_000;
const MOST_VALUES: usize = 20_000_000;
/// If more of the steps than this have no row, the export leaves out rows of zeros.
const MOST_HOLES: f64 = 0.2;

pub struct Panel {
    pub columns: Vec<ColumnUse>,
    pub rows_read: u64,
    pub set_aside: Vec<SetAside>,
    pub notices: Vec<String>,
    /// The target, and then its companions.
    pub(super) measures: Vec<String>,
    pub(super) spend: Option<usize>,
    pub(super) grid: Grid,
    /// For each step, whether the file says what happened in it.
    pub(super) known: Vec<bool>,
    pub(super) series: Vec<Series>,
}

pub(super) struct Series {
    pub name: String,
    /// The step of its first row.
    pub start: usize,
    /// For each measure, its values: to the file's end, or to the last row of a series that has stopped.
    pub values: Vec<Vec<f64>>,
}

/// A row's series, its step, and its measures.
pub(super) type Row = (u32, u32, Vec<f64>);

impl Panel {
    pub(super) fn new(names: Vec<String>, measures: Vec<String>, grid: Grid, mut rows: Vec<Row>) -> Outcome<Self> {
        let steps = rows.iter().map(|row| row.1 as usize + 1).max().unwrap_or(0);
        check_size(names.len(), steps, grid)?;
        // The figures too, so that sums do not depend on the file's order.
        rows.sort_unstable_by(|a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.partial_cmp(&b.2).unwrap_or(std::cmp::Ordering::Equal))
        });
        let mut counts = vec![0_usize; steps];
        rows.iter().for_each(|row| counts[row.1 as usize] += 1);
        let holes = counts.iter().filter(|&&count| count == 0).count();
        let omits_zeros = holes as f64 > MOST_HOLES * steps as f64 || grid.gathers;
        let is_doubled = |step: usize| {
            let neighbours = counts[step.saturating_sub(1)].max(counts.get(step + 1).copied().unwrap_or(0));
            neighbours > 0 && 2 * counts[step] > 3 * neighbours && !omits_zeros && grid.may_change_clocks(step)
        };
        let doubled: Vec<usize> = (0..steps).filter(|&step| is_doubled(step)).collect();
        let known: Vec<bool> = counts.iter().map(|&count| count > 0 || omits_zeros).collect();

        let (mut series, mut shared, mut zeros) = (Vec::new(), 0, 0);
        for own in rows.chunk_by(|a, b| a.0 == b.0) {
            let filled: Vec<usize> = own.chunk_by(|a, b| a.1 == b.1).map(|rows| rows[0].1 as usize).collect();
            let (start, last) = (filled[0], filled[filled.len() - 1]);
            let longest_pause = filled.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
            let end = if steps - 1 - last > (2 * longest_pause).max(grid.season().min(24)) { last + 1 } else { steps };
            let mut values = vec![vec![0.0; end - start]; measures.len()];
            for (_, step, figures) in own {
                let part = if doubled.contains(&(*step as usize)) { 0.5 } else { 1.0 };
                values
                    .iter_mut()
                    .zip(figures)
                    .for_each(|(values, figure)| values[*step as usize - start] += part * figure);
            }
            values.iter_mut().for_each(|values| fill_holes(values, &known[start..], grid.season()));
            shared += own.len() - filled.len();
            zeros += known[start..end].iter().filter(|&&known| known).count() - filled.len();
            series.push(Series { name: names[own[0].0 as usize].clone(), start, values });
        }
        series.sort_by(|a, b| a.name.cmp(&b.name));
        let notices = notices(grid, shared, zeros, &known, &doubled);
        Ok(Self {
            columns: Vec::new(),
            rows_read: 0,
            set_aside: Vec::new(),
            notices,
            measures,
            spend: None,
            grid,
            known,
            series,
        })
    }
}

fn check_size(series: usize, steps: usize, grid: Grid) -> Outcome<()> {
    let message = if steps > MOST_STEPS {
        let [first, last] = [0, steps - 1].map(|step| time::format(grid.day_of(step)));
        format!(
            "The times run from {first} to {last}, which is over {} steps. Look for a mistyped date, or export a shorter period.",
            words::whole(MOST_STEPS as f64)
        )
    } else if series > MOST_SERIES || series * steps > MOST_VALUES {
        format!(
            "There are {} series of {} steps. The most is {} series, and {} values in all. Group by fewer columns (`forecast.groups`).",
            words::whole(series as f64),
            words::whole(steps as f64),
            words::whole(MOST_SERIES as f64),
            words::whole(MOST_VALUES as f64)
        )
    } else {
        return Ok(());
    };
    Err(Problem::new(message).with(Remedy::Columns))
}

/// From earlier values only, so that no forecast is helped by what came after it.
fn fill_holes(values: &mut [f64], known: &[bool], season: usize) {
    for step in (1..values.len()).filter(|&step| !known[step]) {
        values[step] = values[step.checked_sub(season).unwrap_or(step - 1)];
    }
}

fn notices(grid: Grid, shared: usize, zeros: usize, known: &[bool], doubled: &[usize]) -> Vec<String> {
    let is_lone = |step: usize| known[step - 1] && known[step + 1];
    let (skipped, holes): (Vec<usize>, Vec<usize>) =
        (0..known.len()).filter(|&step| !known[step]).partition(|&step| is_lone(step) && grid.may_change_clocks(step));
    let when = |steps: &[usize]| words::list(steps.iter().map(|&step| time::format(grid.day_of(step))));
    let counted = |count: usize, noun: &str| words::counted(count as f64, noun);
    let all = [
        (grid.gathers, "The times are on no regular step, so rows are summed by day.".to_owned()),
        (
            shared > 0 && !grid.gathers,
            format!("Summed {} into others of the same time and group.", counted(shared, "row")),
        ),
        (
            zeros > 0,
            format!("Counted {} with no row as zero, as ad platforms leave out rows of zeros.", counted(zeros, "step")),
        ),
        (
            !holes.is_empty(),
            format!(
                "The whole file lacks {} ({}). Each takes the value of a season before, and is not scored.",
                counted(holes.len(), "step"),
                when(&holes)
            ),
        ),
        (
            !skipped.is_empty(),
            format!(
                "The clocks went forward over {}. That hour takes the value of the day before, and is not scored.",
                when(&skipped)
            ),
        ),
        (
            !doubled.is_empty(),
            format!(
                "The clocks went back at {}, so that hour is there twice. It takes the mean of the two.",
                when(doubled)
            ),
        ),
    ];
    all.into_iter().filter_map(|(applies, notice)| applies.then_some(notice)).collect()
}
