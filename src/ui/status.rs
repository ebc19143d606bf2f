//! What the engine is doing, or why it stopped, and what the user can do about it.

use leptos::prelude::*;

use super::data::{DateOrderChoice, DecimalMarkChoice, EncodingChoice};
use super::session::{Activity, Progress, session};
use crate::domain::{Problem, Remedy, words};

#[component]
pub fn Status() -> impl IntoView {
    let session = session();
    let activity = Memo::new(move |_| session.activity.get());
    let remark = move |remark: String| {
        view! {
            <div class="banner" role="status">
                <p>{remark}</p>
                <button on:click=move |_| session.remark.set(None)>"Dismiss"</button>
            </div>
        }
    };
    view! {
        {move || session.remark.get().map(remark)}
        {move || session.refusal.get().map(|message| view! {
            <div class="banner problem" role="alert">
                <p>{message}</p>
                <button on:click=move |_| session.refusal.set(None)>"Dismiss"</button>
            </div>
        })}
        <Show when=move || session.opening.get() != 0><div class="working"><span role="status">"Opening…"</span></div></Show>
        {move || match activity.get() {
            Activity::Idle => ().into_any(),
            Activity::Working => Working().into_any(),
            Activity::Failed(problem) => view! { <Failed problem /> }.into_any(),
            Activity::Asking(experiment, seconds) => view! {
                <div class="banner" role="alert">
                    <p>
                        {if experiment.is_some() { "This experiment" } else { "Training this network" }}
                        " may take up to " <strong>{words::duration(seconds)}</strong>
                        " on this machine, or less if it stops early. You can cancel at any time."
                    </p>
                    <button class="primary" on:click=move |_| session.confirm(experiment)>"Start"</button>
                    <button on:click=move |_| session.activity.set(if experiment.is_some() { Activity::Idle } else { Activity::Cancelled })>"Not now"</button>
                </div>
            }.into_any(),
            Activity::Cancelled => view! {
                <div class="banner" role="status">
                    <p>"Stopped. Whatever had finished is still shown."</p>
                    <Show when=move || session.has_files()>
                        <button on:click=move |_| session.analyse()>"Carry on"</button>
                    </Show>
                </div>
            }.into_any(),
        }}
    }
}

#[component]
fn Working() -> impl IntoView {
    let session = session();
    let stage = Memo::new(move |_| session.progress.get().map_or("Starting", |progress| progress.stage.label()));
    view! {
        <div class="working">
            <span role="status">{move || stage.get()} "…"</span>
            <progress aria-label="Progress" value=move || session.progress.get().map(|progress| progress.fraction) />
            <span class="muted">{move || session.progress.get().and_then(time_left)}</span>
            <button on:click=move |_| session.cancel()>"Cancel"</button>
        </div>
    }
}

fn time_left(progress: Progress) -> Option<String> {
    let seconds = (js_sys::Date::now() - progress.stage_started_ms) / 1000.0;
    let left = seconds * (1.0 - progress.fraction) / progress.fraction;
    (seconds > 3.0 && left > 3.0 && left.is_finite()).then(|| format!("about {} left", words::duration(left)))
}

#[component]
fn Failed(problem: Problem) -> impl IntoView {
    let session = session();
    // Recipe keys, between backticks, are for people who script.
    let pieces = problem.message.split('`').enumerate().map(|(index, piece)| {
        if index % 2 == 1 { view! { <code>{piece.to_owned()}</code> }.into_any() } else { piece.to_owned().into_any() }
    });
    let remedy = match problem.remedy {
        Some(Remedy::Encoding) => EncodingChoice().into_any(),
        Some(Remedy::DateOrder) => DateOrderChoice().into_any(),
        Some(Remedy::DecimalMark) => DecimalMarkChoice().into_any(),
        Some(Remedy::Columns) => ().into_any(),
        _ => view! { <button on:click=move |_| session.analyse()>"Try again"</button> }.into_any(),
    };
    view! {
        <div class="banner problem" role="alert">
            <p>{pieces.collect_view()}</p>
            {remedy}
        </div>
    }
}
