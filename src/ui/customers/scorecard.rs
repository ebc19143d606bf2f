//! One customer's journey, and the waterfall from the average customer to their prediction.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::chart::{Step, waterfall};
use crate::domain::{Scorecard, log2_odds, probability_of, words};
use crate::protocol::{Answer, Request};
use crate::ui::charts::{Axis, Bar, BarRow, Bars, Mark, Plot, Series, percent};
use crate::ui::parts::channel_colour;
use crate::ui::session::session;

const WATERFALL_ROWS: usize = 10;

#[component]
pub fn ScorecardPanel(selected: RwSignal<Option<String>>) -> impl IntoView {
    let session = session();
    let card = RwSignal::new(None::<Scorecard>);
    Effect::new(move || {
        let Some(id) = selected.get().filter(|_| session.customers.get() == Some(true)) else { return card.set(None) };
        spawn_local(async move {
            let answer = session.ask(Request::Scorecard(id.clone())).await;
            if selected.try_get_untracked() == Some(Some(id)) {
                card.try_set(if let Some(Answer::Scorecard(found)) = answer { Some(found) } else { None });
            }
        });
    });
    view! {
        <section class="card" aria-label="Scorecard">
            {move || card.read().as_ref().map_or_else(|| view! { <h2>"Scorecard"</h2><p class="muted">"Choose a customer to see why they have their probability."</p> }.into_any(), view)}
        </section>
    }
}

fn view(card: &Scorecard) -> AnyView {
    let chance = words::percent(card.probability, 1);
    let sentence = match (card.horizon_days, card.converted) {
        (Some(days), true) => format!(
            "Converted. At their last touch they had a {chance} chance of doing so within {}.",
            words::counted(days, "day")
        ),
        (Some(days), false) => {
            format!("Has a {chance} chance of converting in the next {}.", words::counted(days, "day"))
        }
        (None, true) => format!("Converted. A journey like this does so {chance} of the time."),
        (None, false) => format!("Did not convert. A journey like this does so {chance} of the time."),
    };
    view! {
        <h2>{card.id.clone()}</h2>
        <p>{sentence} {card.expected_revenue.map(|revenue| format!(" Expected revenue: {}.", words::number(revenue, 2)))}</p>
        <h3>"The journey, and where the network looks"</h3>
        {if card.touches.is_empty() { view! { <p class="muted">"No touch is recent enough to count."</p> }.into_any() } else { timeline(card) }}
        <h3>"From the average customer to this one"</h3>
        {steps(card)}
    }
    .into_any()
}

fn timeline(card: &Scorecard) -> AnyView {
    let mut series = Vec::<Series>::new();
    for (touch, number) in card.touches.iter().zip(1..) {
        let point = (touch.age_days.map_or(f64::from(number), |age| -age), touch.attention);
        match series.iter_mut().find(|series| series.name == touch.channel) {
            Some(series) => series.points.push(point),
            None => series.push(Series::new(&touch.channel, channel_colour(&touch.channel), Mark::Stems, [point])),
        }
    }
    let ago = |day: f64, decimals| words::number(-day, decimals);
    let x = match (card.touches[0].age_days, card.horizon_days.filter(|_| !card.converted)) {
        (None, _) => Axis::new("Touch", words::number, 0, &[]),
        (Some(_), Some(_)) => Axis::new("Days before the end of the file", ago, 1, &[-1.0, 0.0]),
        (Some(_), None) => Axis::new("Days before the last touch", ago, 1, &[-1.0, 0.0]),
    };
    Plot {
        title: "Touches and their attention",
        x,
        y: Axis::new("Attention", percent, 3, &[0.0]),
        series,
        height: 190.0,
    }
    .view()
}

fn steps(card: &Scorecard) -> AnyView {
    let first_touch = card.parts.len() - card.touches.len();
    let point = |name: &str, probability: f64| {
        let at = log2_odds(probability);
        BarRow {
            name: name.to_owned(),
            bars: vec![Bar { from: at, ..Bar::new(at, "ink", words::percent(probability, 1)) }],
        }
    };
    let step = |Step { parts, from, to }: Step| {
        let (name, class) = match parts[..] {
            [part] if part >= first_touch => {
                (card.parts[part].label.clone(), channel_colour(&card.touches[part - first_touch].channel))
            }
            [part] => (card.parts[part].label.clone(), "rival".to_owned()),
            _ => (words::counted(parts.len() as f64, "other"), "c-rest".to_owned()),
        };
        let text = format!(
            "{} {}  ×{}",
            if to < from { "◂" } else { "▸" },
            words::signed(to - from, 2),
            words::number((to - from).exp2(), 2)
        );
        BarRow { name, bars: vec![Bar { from, ..Bar::new(to, class, text) }] }
    };
    let parts: Vec<f64> = card.parts.iter().map(|part| part.log2_odds).collect();
    let start =
        point(if card.horizon_days.is_some() { "Average, no touches" } else { "Average customer" }, card.average);
    let middle = waterfall(log2_odds(card.average), &parts, WATERFALL_ROWS).into_iter().map(step);
    let chance =
        |odds: f64, _| words::percent(probability_of(odds), if odds < -9.0 { 2 } else { usize::from(odds < -3.0) });
    let bars = Bars {
        title: "From the average customer to this one".to_owned(),
        headers: vec!["Step".to_owned(), "Effect on the odds".to_owned()],
        legend: Vec::new(),
        axis: "Chance of converting (log₂ odds)".to_owned(),
        format: chance,
        rows: [start].into_iter().chain(middle).chain([point("This customer", card.probability)]).collect(),
        linked: true,
    };
    view! { {bars.view()} <p class="muted">"+1 doubles the odds of converting, and −1 halves them."</p> }.into_any()
}
