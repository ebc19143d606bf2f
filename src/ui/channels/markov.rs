//! The Markov chain behind its credit.

use leptos::prelude::*;

use crate::domain::{MarkovChain, words};
use crate::ui::parts::{channel_name, row, table};

const MATRIX_CHANNELS: usize = 20;

pub fn view(chain: &MarkovChain) -> AnyView {
    let mut effects: Vec<(&String, &f64)> = chain.removal_effects.iter().collect();
    effects.sort_by(|a, b| b.1.total_cmp(a.1));
    let effect = |&(name, &effect): &(&String, &f64)| {
        let revenue = chain.revenue_removal_effects.get(name).copied().unwrap_or(0.0);
        (channel_name(name), vec![words::percent(effect, 1), words::percent(revenue, 1)])
    };
    let channels = || effects.iter().take(MATRIX_CHANNELS).map(|(name, _)| name.as_str());
    let targets = || channels().chain([MarkovChain::CONVERSION, MarkovChain::NULL]);
    let chance = |from: &str, to: &str| {
        chain
            .transitions
            .get(from)
            .and_then(|row| row.get(to))
            .map_or_else(|| "–".to_owned(), |&chance| words::percent(chance, 1))
    };
    let steps =
        [MarkovChain::START].into_iter().chain(channels()).map(|from| row(from, targets().map(|to| chance(from, to))));
    view! {
        <p class="muted">
            {format!("This chain remembers {}. A removal effect is the part of all conversions whose route passes through a channel, so it mostly measures how often the channel appears.", words::counted(chain.order.into(), "touch"))}
        </p>
        {table("Removal effects", ["Channel", "Conversions lost", "Revenue lost"], effects.iter().take(100).map(effect))}
        <h3>"Where people go next"</h3>
        {table("Transition matrix", ["From"].into_iter().chain(targets().map(|to| if to == MarkovChain::NULL { "(no conversion)" } else { to })), steps)}
    }
    .into_any()
}
