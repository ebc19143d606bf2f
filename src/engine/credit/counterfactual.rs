//! The network's two kinds of credit: what it says without each channel, and where it attends.

use super::{Amount, Tally};
use crate::domain::{Outcome, Reading};
use crate::engine::journeys::{ChannelId, Conversion, HOUR_IN_DAYS};
use crate::engine::network::{Objective, Query, Scorer};
use crate::engine::shapley::{Game, members, players};
use crate::engine::{Monitor, Seed};

/// Coalitions scored at a time, which bounds the memory.
const ROUND: usize = 16_384;

pub struct Counterfactual {
    pub tally: Tally,
    /// For each channel, its conversions where it came within an hour of the conversion.
    pub last_hour: Vec<f64>,
}

/// A conversion that has touches, with its part of the totals.
struct Case<'a> {
    query: Query,
    conversion: &'a Conversion,
    amount: Amount,
}

fn cases<'a>(scorer: &'a Scorer, share_of: impl Fn(usize) -> f64, tally: &mut Tally) -> Vec<Case<'a>> {
    let (model, journeys, mut cases) = (&scorer.model, &scorer.journeys, Vec::new());
    for (journey, conversion) in journeys.converting().filter(|(journey, _)| share_of(journey.customer) > 0.0) {
        let amount = Amount::from(conversion) * share_of(journey.customer);
        match Query::before(model, journeys, &journey, conversion) {
            Some(query) => cases.push(Case { query: query.at(model, conversion), conversion, amount }),
            None => tally.unattributed += amount,
        }
    }
    cases
}

pub async fn attention(scorer: &Scorer, monitor: Monitor<'_>) -> Outcome<Tally> {
    let mut tally = Tally::new(&scorer.journeys);
    let cases = cases(scorer, |_| 1.0, &mut tally);
    let queries: Vec<Query> = cases.iter().map(|case| case.query.clone()).collect();
    for (case, answer) in cases.iter().zip(scorer.attend(&queries, monitor).await?) {
        let channels = &scorer.journeys.touch_channels[case.query.touches.clone()];
        channels.iter().zip(answer.attention).for_each(|(&channel, weight)| tally.add(channel, case.amount * weight));
    }
    Ok(tally)
}

/// One conversion's game over its channels.
struct Play {
    channels: Vec<ChannelId>,
    game: Game,
    /// For each coalition, its query in this round; `None` if it is worth nothing.
    queries: Vec<Option<usize>>,
}

/// For each conversion, the Shapley value over its channels of the network's output, as a part of
/// the full output. `share_of` says how much each customer counts.
pub async fn credit(
    scorer: &Scorer,
    share_of: impl Fn(usize) -> f64,
    seed: Seed,
    monitor: Monitor<'_>,
) -> Outcome<Counterfactual> {
    let (journeys, objective) = (&scorer.journeys, scorer.model.objective());
    let mut tally = Tally::new(journeys);
    let cases = cases(scorer, share_of, &mut tally);
    let (mut baseline, mut last_hour, mut done) = (Amount::default(), vec![0.0; journeys.channels.len()], 0);

    while done < cases.len() {
        let (mut plays, mut queries) = (Vec::new(), Vec::new());
        while let Some(case) = cases.get(done + plays.len()).filter(|_| queries.len() < ROUND) {
            plays.push(set_up(scorer, &case.query, seed, &mut queries));
        }
        let fraction = |cases_done: usize| cases_done as f64 / cases.len() as f64;
        let answers = scorer.now(&queries, monitor.span(fraction(done), fraction(done + plays.len()))).await?;
        for (case, play) in cases[done..].iter().zip(&plays) {
            let worth = |z: f64| if objective == Objective::Rate { z.exp() } else { scorer.probability(z) };
            let worths: Vec<f64> =
                play.queries.iter().map(|query| query.map_or(0.0, |query| worth(answers[query].z))).collect();
            let full = worths[worths.len() - 1];
            baseline += case.amount * (worths[0] / full);
            for (&channel, value) in play.channels.iter().zip(play.game.values(&worths)) {
                tally.add(channel, case.amount * (value / full));
                let is_last_hour = |touch: usize| {
                    journeys.touch_channels[touch] == channel
                        && case.conversion.day - journeys.touch_days[touch] <= HOUR_IN_DAYS
                };
                if case.query.touches.clone().any(is_last_hour) {
                    last_hour[channel.index()] += case.amount.conversions * value / full;
                }
            }
        }
        done += plays.len();
    }
    tally.baseline = (objective == Objective::Rate).then_some(baseline);
    Ok(Counterfactual { tally, last_hour })
}

fn set_up(scorer: &Scorer, query: &Query, seed: Seed, queries: &mut Vec<Query>) -> Play {
    let (channels, places) = players(&scorer.journeys.touch_channels[query.touches.clone()]);
    let game = Game::new(channels.len(), seed.nth(query.touches.end));
    let can_convert = |coalition: u64| match (scorer.model.objective(), scorer.model.reading) {
        (Objective::Rate, _) => true,
        // Without the channel of the touch that it is recorded on, the conversion has nowhere to happen.
        (Objective::Outcome, Reading::OnTouch) => coalition >> places[places.len() - 1] & 1 == 1,
        (Objective::Outcome, Reading::Timed) => coalition != 0,
    };
    let mut ask = |coalition: u64| {
        queries.push(query.keeping(members(&places, coalition)));
        queries.len() - 1
    };
    let asked = game.coalitions().into_iter().map(|coalition| can_convert(coalition).then(|| ask(coalition))).collect();
    Play { channels, game, queries: asked }
}
