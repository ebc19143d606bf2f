//! A table of any number of customers. Only the rows in sight are fetched and drawn.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::domain::{CustomerPage, CustomerQuery, CustomerRow, CustomerSort, words};
use crate::protocol::{Answer, Request};
use crate::ui::parts::channel_colour;
use crate::ui::session::session;

const ROWS_IN_SIGHT: usize = 14;
const ROW_PIXELS: usize = 40;
/// Browsers cap an element's height, so a longer list scrolls by less than a row's height a row.
const MOST_SCROLL_PIXELS: usize = 8_000_000;

#[component]
pub fn CustomerList(selected: RwSignal<Option<String>>) -> impl IntoView {
    let session = session();
    let query = RwSignal::new(CustomerQuery { limit: ROWS_IN_SIGHT, ..CustomerQuery::default() });
    let (page, scroller) = (RwSignal::new(CustomerPage::default()), NodeRef::<html::Div>::new());
    let latest = StoredValue::new(0_u32);
    Effect::new(move || {
        let (asked, version) = (query.get(), session.customers.get());
        *latest.write_value() += 1;
        let number = latest.get_value();
        if version.is_none() {
            return page.set(CustomerPage::default());
        }
        spawn_local(async move {
            if let Some(Answer::Customers(found)) = session.ask(Request::Customers(asked)).await
                && latest.try_get_value() == Some(number)
            {
                if let Some(first) = found
                    .rows
                    .first()
                    .filter(|first| first.probability.is_some() && selected.read_untracked().is_none())
                {
                    selected.set(Some(first.id.clone()));
                }
                page.set(found);
            }
        });
    });

    let hidden_rows = Memo::new(move |_| page.read().matches.saturating_sub(ROWS_IN_SIGHT));
    let scrolled = move |_| {
        let Some(scroller) = scroller.get_untracked() else { return };
        let part =
            f64::from(scroller.scroll_top()) / f64::from((scroller.scroll_height() - scroller.client_height()).max(1));
        query.write().offset = (part.clamp(0.0, 1.0) * hidden_rows.get_untracked() as f64).round() as usize;
    };
    let from_the_top = move |change: &dyn Fn(&mut CustomerQuery)| {
        scroller.get_untracked().inspect(|scroller| scroller.set_scroll_top(0));
        query.update(|query| {
            change(query);
            query.offset = 0;
        });
    };
    let header = move |name: &'static str, sort: CustomerSort| {
        let order = move || {
            query.with(|query| (query.sort == sort).then_some(if query.ascending { "ascending" } else { "descending" }))
        };
        let resort = move |query: &mut CustomerQuery| {
            query.ascending = if query.sort == sort { !query.ascending } else { sort == CustomerSort::Id };
            query.sort = sort;
        };
        view! { <th scope="col" aria-sort=order><button on:click=move |_| from_the_top(&resort)>{name}</button></th> }
    };
    let has_revenue =
        Memo::new(move |_| session.results.read().as_ref().is_some_and(|results| results.data.revenue != 0.0));
    let has_expected = Memo::new(move |_| page.read().rows.first().is_some_and(|row| row.expected_revenue.is_some()));
    // Rows keep their elements as they change, so that focus stays while scrolling.
    let line = move |index: usize| {
        let customer = Memo::new(move |_| page.read().rows.get(index).cloned());
        view! { <Show when=move || customer.read().is_some()><Line customer selected has_revenue /></Show> }
    };
    view! {
        <section class="card">
            <div class="card-head">
                <input type="search" aria-label="Search by id" placeholder="Search by id" on:input:target=move |event| from_the_top(&|query| query.search = event.target().value()) />
                <span class="muted" role="status">{move || words::counted(page.read().matches as f64, "row")}</span>
            </div>
            <div class="virtual" tabindex="0" role="group" aria-label="Customer list" node_ref=scroller on:scroll=scrolled>
                <table aria-label="Customers">
                    <thead>
                        <tr>
                            {header("Customer", CustomerSort::Id)}
                            {header("Touches", CustomerSort::Touches)}
                            {header("Converted", CustomerSort::Conversions)}
                            {move || has_revenue.get().then(|| header("Revenue", CustomerSort::Revenue))}
                            {header("Chance", CustomerSort::Probability)}
                            {move || has_expected.get().then(|| header("Expected", CustomerSort::ExpectedRevenue))}
                        </tr>
                    </thead>
                    <tbody>{(0..ROWS_IN_SIGHT).map(line).collect_view()}</tbody>
                </table>
                <div style:height=move || format!("{}px", (hidden_rows.get() * ROW_PIXELS).min(MOST_SCROLL_PIXELS)) />
            </div>
        </section>
    }
}

#[component]
fn Line(
    customer: Memo<Option<CustomerRow>>,
    selected: RwSignal<Option<String>>,
    has_revenue: Memo<bool>,
) -> impl IntoView {
    let text = move |write: fn(&CustomerRow) -> Option<String>| move || customer.read().as_ref().and_then(write);
    let id = text(|row| Some(row.id.clone()));
    let dot = |name: &String| view! { <i class=format!("dot {}", channel_colour(name)) title=name.clone() /> };
    view! {
        <tr class:selected=move || selected.get() == id() on:click=move |_| selected.set(id())>
            <th scope="row">
                <button title=id>{id}</button>
                <span class="muted">{text(|row| (row.people != 1.0).then(|| format!(" × {}", words::whole(row.people))))}</span>
            </th>
            <td>{move || customer.read().iter().flat_map(|row| &row.latest).map(dot).collect_view()} <span class="count">{text(|row| Some(words::whole(row.touches as f64)))}</span></td>
            <td>{text(|row| Some(match row.conversions {
                0.0 => "–".to_owned(),
                count if count == row.people => "Yes".to_owned(),
                count => format!("{} times", words::whole(count)),
            }))}</td>
            <Show when=move || has_revenue.get()>
                <td>{text(|row| Some(if row.revenue == 0.0 { "–".to_owned() } else { words::number(row.revenue, 2) }))}</td>
            </Show>
            <td><strong>{text(|row| Some(row.probability.map_or_else(|| "–".to_owned(), |chance| words::percent(chance, 1))))}</strong></td>
            {move || text(|row| row.expected_revenue.map(|revenue| words::number(revenue, 2)))().map(|revenue| view! { <td>{revenue}</td> })}
        </tr>
    }
}
