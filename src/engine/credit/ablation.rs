//! Asks the network what would be left of each conversion with only some of its touches.

use crate::domain::{Outcome, Reading};
use crate::engine::Monitor;
use crate::engine::journeys::{ChannelId, Conversion};
use crate::engine::network::{Objective, Query, Scorer};

/// Queries scored at a time, which bounds the memory.
const ROUND: usize = 16_384;

/// A conversion that has touches.
pub struct Case<'a> {
    /// Its place among all conversions.
    pub index: usize,
    pub conversion: &'a Conversion,
    pub query: Query,
    pub channels: &'a [ChannelId],
    /// The conversions that it stands for.
    pub weight: f64,
}

impl Case<'_> {
    /// Every touch, as bits.
    pub fn all(&self) -> u64 {
        u64::MAX >> (64 - self.channels.len())
    }

    pub fn touches_of(&self, channel: ChannelId) -> u64 {
        self.channels.iter().enumerate().fold(0, |bits, (touch, &own)| bits | u64::from(own == channel) << touch)
    }
}

/// `share_of` says how much each customer counts.
pub fn cases(scorer: &Scorer, share_of: impl Fn(usize) -> f64) -> Vec<Case<'_>> {
    let (model, journeys) = (&scorer.model, &scorer.journeys);
    let counted = journeys.converting().enumerate().filter(|(_, (journey, _))| share_of(journey.customer) > 0.0);
    let cases = counted.filter_map(|(index, (journey, conversion))| {
        let query = Query::before(model, journeys, &journey, conversion)?.at(model, conversion);
        let channels = &journeys.touch_channels[query.touches.clone()];
        Some(Case { index, conversion, query, channels, weight: conversion.count * share_of(journey.customer) })
    });
    cases.collect()
}

/// At most `most` of the cases, evenly spread, with weights that stand for the rest.
pub fn thinned(cases: Vec<Case>, most: usize) -> Vec<Case> {
    let (stride, total) = (cases.len().div_ceil(most).max(1), cases.iter().map(|case| case.weight).sum::<f64>());
    let kept: Vec<Case> = cases.into_iter().step_by(stride).collect();
    let scale = total / kept.iter().map(|case| case.weight).sum::<f64>();
    kept.into_iter().map(|case| Case { weight: case.weight * scale, ..case }).collect()
}

/// `ask` gives the sets of touches to keep, as bits. `take` hears what each is worth, where all touches are worth 1.
pub async fn ablate<T>(
    scorer: &Scorer,
    cases: &[Case<'_>],
    ask: impl Fn(&Case) -> (T, Vec<u64>),
    mut take: impl FnMut(&Case, T, &[f64]),
    monitor: Monitor<'_>,
) -> Outcome<()> {
    let objective = scorer.model.objective();
    let can_convert = |case: &Case, kept: u64| match (objective, scorer.model.reading) {
        (Objective::Rate, _) => true,
        // Without the touch that it is recorded on, the conversion has nowhere to happen.
        (Objective::Outcome, Reading::OnTouch) => kept >> (case.channels.len() - 1) & 1 == 1,
        (Objective::Outcome, Reading::Timed) => kept & case.all() != 0,
    };
    let mut done = 0;
    while done < cases.len() {
        let (mut round, mut queries) = (Vec::new(), Vec::new());
        while let Some(case) = cases.get(done + round.len()).filter(|_| queries.len() < ROUND) {
            let ((state, sets), full) = (ask(case), queries.len());
            queries.push(case.query.clone());
            let mut place = |kept: u64| {
                if kept & case.all() == case.all() {
                    return full;
                }
                queries.push(case.query.keeping(kept));
                queries.len() - 1
            };
            let places: Vec<_> = sets.into_iter().map(|kept| can_convert(case, kept).then(|| place(kept))).collect();
            round.push((state, full, places));
        }
        let [from, to] = [done, done + round.len()].map(|done| done as f64 / cases.len() as f64);
        let answers = scorer.now(&queries, monitor.span(from, to)).await?;
        let worth = |query: usize| match objective {
            Objective::Rate => answers[query].z.exp(),
            Objective::Outcome => scorer.probability(answers[query].z),
        };
        for (state, full, places) in round {
            let full = worth(full);
            let worths: Vec<f64> = places.iter().map(|place| place.map_or(0.0, worth) / full).collect();
            take(&cases[done], state, &worths);
            done += 1;
        }
    }
    Ok(())
}
