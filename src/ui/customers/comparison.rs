//! Up to four scorecards side by side, on one scale.

use leptos::prelude::*;

use super::scorecard::{running_odds, steps};
use crate::domain::{Scorecard, words};
use crate::ui::session::session;

pub const MOST_COMPARED: usize = 4;

#[component]
pub fn Comparison() -> impl IntoView {
    let compared = session().compared;
    move || {
        let cards = Some(compared.get()).filter(|cards| !cards.is_empty())?;
        let holds: Vec<f64> = cards.iter().flat_map(running_odds).collect();
        let one = |(index, card): (usize, &Scorecard)| {
            view! {
                <div class="stack">
                    <h3>{words::clipped(&card.id, 40)}</h3>
                    <div class="card-head">
                        <strong>{words::chance(card.probability)}</strong>
                        <button class="link" aria-label=format!("Remove {} from the comparison", card.id) on:click=move |_| _ = compared.write().remove(index)>"Remove"</button>
                    </div>
                    {steps(card, holds.clone())}
                </div>
            }
        };
        Some(view! {
            <section class="card" aria-label="Comparison">
                <h2>"Side by side"</h2>
                <div class="columns four">{cards.iter().enumerate().map(one).collect_view()}</div>
            </section>
        })
    }
}
