//! The Data screen: was my file read correctly?

mod channel_rules;
mod file_options;
mod journey_rules;
mod overview;
mod preview;

pub use file_options::{DateOrderChoice, DecimalMarkChoice, EncodingChoice};
pub use overview::reconciliation;

use leptos::prelude::*;

use super::file_choice::FileButton;
use super::parts::{Folded, notes};
use super::session::session;
use crate::protocol::Export;
use channel_rules::ChannelRulesForm;
use file_options::FileOptionsForm;
use journey_rules::JourneyRulesForm;

#[component]
pub fn DataScreen() -> impl IntoView {
    let session = session();
    let file = move |name: String| {
        let (label, removed) = (format!("Remove {name}"), name.clone());
        view! { <li class="chip">{name}<button aria-label=label on:click=move |_| session.remove_file(&removed)>"×"</button></li> }
    };
    let notices =
        Memo::new(move |_| session.results.read().as_ref().map(|results| results.notices.clone()).unwrap_or_default());
    view! {
        <overview::Headline />
        <section class="card">
            <div class="card-head">
                <h2>"Files and columns"</h2>
                <div class="row">
                    <FileButton label="Add files" on_files=move |files| session.add_files(files) />
                    <button disabled=move || session.results.read().is_none() title="Drop it with next month’s file for the same analysis" on:click=move |_| session.export(Export::Recipe(session.recipe.get_untracked().budget))>
                        "Download recipe"
                    </button>
                </div>
            </div>
            <ul class="row" aria-label="Open files">{move || session.files.get().into_iter().chain(session.model.get()).map(|open| file(open.name())).collect_view()}</ul>
            <preview::Previews />
        </section>
        <Show when=move || !notices.read().is_empty()>
            <section class="card figures">
                <h2>"What was assumed or repaired"</h2>
                {move || notes("Notices", &notices.read())}
            </section>
        </Show>
        <overview::Reconciliation />
        <overview::Charts />
        <Folded title="Channel rules"><ChannelRulesForm /></Folded>
        <Folded title="Journey rules"><JourneyRulesForm /></Folded>
        <Folded title="File options"><FileOptionsForm /></Folded>
    }
}
