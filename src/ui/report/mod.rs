//! The Report screen: what to hand the client, and the project to keep.

mod article;
mod project;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::bridge::to_json;
use super::controls::{checkbox, input};
use super::file_choice::{download, download_made, text_file};
use super::glue;
use super::parts::waiting;
use super::session::{Session, session};
use crate::domain::{BreakdownQuery, CustomerFilter, CustomerQuery, Dossier, words};
use crate::protocol::{Answer, Request};

const LISTED_CUSTOMERS: usize = 25;

#[component]
pub fn ReportScreen() -> impl IntoView {
    let session = session();
    let (title, with_ids) = (session.title, RwSignal::new(false));
    let (dossier, latest, page) =
        (RwSignal::new(None::<Dossier>), StoredValue::new(0_u32), NodeRef::<html::Article>::new());
    Effect::new(move || {
        let (begun, with_ids) = (known(session, with_ids.get()), with_ids.get());
        *latest.write_value() += 1;
        let number = latest.get_value();
        dossier.set(None);
        spawn_local(async move {
            let whole = async { Some(completed(session, begun?, with_ids).await) }.await;
            if latest.try_get_value() == Some(number) {
                dossier.set(whole);
            }
        });
    });
    let name = move |ending: &str| format!("{}.{ending}", title.get_untracked());
    let json = move || dossier.with_untracked(to_json);
    let report = move |_| {
        page.get_untracked()
            .into_iter()
            .for_each(|page| download_made(session, name("html"), glue::report_of(page.into(), title.get_untracked())))
    };
    let is_unready = move || dossier.read().is_none() || session.is_working();
    view! {
        <Show when=move || session.results.read().is_some() fallback=|| waiting("Your report")>
            <div class="columns unprinted">
                <section class="card">
                    <h2>"Hand it over"</h2>
                    <p class="muted">"The report below as one file that opens anywhere, offline too. Every chart on every screen also has its own SVG and PNG."</p>
                    <div class="fields">
                        {input("Title", "text", move || title.get(), move |text| title.set(Some(text).filter(|text| !text.trim().is_empty()).unwrap_or(title.get_untracked())))}
                        {checkbox("Include customer ids", move || with_ids.get(), move |on| with_ids.set(on))}
                    </div>
                    <div class="row">
                        <button class="primary" disabled=is_unready on:click=report>"Download report"</button>
                        <button disabled=is_unready on:click=move |_| _ = window().print()>"Print or PDF"</button>
                        <button disabled=is_unready on:click=move |_| download_made(session, name("xlsx"), glue::workbook_of(json()))>"Excel workbook"</button>
                        <button disabled=is_unready on:click=move |_| _ = text_file(&name("json"), &json()).map(|file| download(&file.name(), &file))>"JSON"</button>
                    </div>
                </section>
                <project::ProjectForm />
            </div>
            <article class="report" node_ref=page>
                <h1>{move || title.get()}</h1>
                {move || dossier.read().as_ref().map(article::view)}
            </article>
        </Show>
    }
}

/// What the page already holds.
fn known(session: Session, with_ids: bool) -> Option<Dossier> {
    let mut results = session.results.get()?.as_ref().clone();
    results.budget = session.budget.get().ok().flatten();
    if !with_ids {
        results.notices.iter_mut().for_each(|notice| *notice = words::without_ids(notice));
    }
    session.customers.track();
    Some(Dossier {
        results,
        profile: session.profile.get()?.as_ref().clone(),
        breakdowns: Vec::new(),
        paths: session.paths.get().as_deref().cloned(),
        workings: session.workings.get().as_deref().cloned(),
        quality: session.quality.get().as_deref().cloned(),
        findings: session.findings.get(),
        customers: Vec::new(),
    })
}

/// With what only the engine knows.
async fn completed(session: Session, mut dossier: Dossier, with_ids: bool) -> Dossier {
    let attributes: Vec<Option<String>> =
        dossier.profile.attributes.iter().map(|(name, _)| Some(name.clone())).collect();
    for split in if attributes.is_empty() { vec![None] } else { attributes } {
        let query = BreakdownQuery {
            model: dossier.results.recommended,
            segment: None,
            from: None,
            to: None,
            split: split.clone(),
        };
        if let Some(Answer::Breakdown(found)) = session.ask(Request::Breakdown(query)).await {
            dossier.breakdowns.push((split, *found));
        }
    }
    let filter = CustomerFilter { converted: Some(false), ..CustomerFilter::default() };
    let open = Request::Customers(CustomerQuery { filter, limit: LISTED_CUSTOMERS, ..CustomerQuery::default() });
    if with_ids && let Some(Answer::Customers(page)) = session.ask(open).await {
        dossier.customers = page.rows;
    }
    dossier
}
