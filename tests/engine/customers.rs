//! The customer table and its scorecards.

use serde_json::json;
use touchstone::domain::{CustomerPage, CustomerQuery, CustomerSort, Scorecard, log2_odds};
use touchstone::project::Project;
use touchstone::protocol::{Answer, Request};

use crate::support::*;

fn page(project: &Project, query: CustomerQuery) -> CustomerPage {
    match ask(project, Request::Customers(query), &[]).unwrap() {
        Answer::Customers(page) => page,
        other => panic!("{other:?}"),
    }
}

fn scorecard(project: &Project, id: &str) -> Scorecard {
    match ask(project, Request::Scorecard(id.to_owned()), &[]).unwrap() {
        Answer::Scorecard(card) => card,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_scorecard_adds_up_to_the_probability_in_the_table() {
    for (preset, reading) in [("default", "timed"), ("default", "on_touch"), ("classic", "timed")] {
        let network = json!({ "preset": preset, "hidden": 8, "epochs": 2 });
        let (project, _) =
            opened(&csv(shop(1_000, 5)), json!({ "checks": false, "reading": reading, "network": network }));
        let longest =
            page(&project, CustomerQuery { sort: CustomerSort::Touches, limit: 120, ..CustomerQuery::default() });
        assert!(longest.rows[0].touches > 10, "the sampled game is used too");
        // The table scores customers in batches of mixed lengths, and a card scores one alone.
        for row in longest.rows {
            let card = scorecard(&project, &row.id);
            let parts: f64 = card.parts.iter().map(|part| part.log2_odds).sum();
            assert_close(log2_odds(card.average) + parts, log2_odds(card.probability), 1e-9);
            assert_close(card.probability, row.probability.unwrap(), 1e-5);
            assert_close(card.touches.iter().map(|touch| touch.attention).sum(), 1.0, 1e-9);
            assert_eq!((card.parts.len(), card.converted), (2 + row.touches, row.conversions > 0.0));
        }
    }
}

#[test]
fn the_table_sorts_searches_and_pages() {
    let (project, _) = opened(&csv(shop(400, 6)), json!({ "checks": false, "network": { "epochs": 1 } }));
    let all = || CustomerQuery { limit: 400, ..CustomerQuery::default() };
    let by_chance = page(&project, all()).rows;
    assert!(by_chance.len() == 400 && by_chance.is_sorted_by(|a, b| a.probability >= b.probability));
    assert_eq!(page(&project, CustomerQuery { offset: 390, limit: 14, ..all() }).rows, by_chance[390..]);
    assert!(
        page(&project, CustomerQuery { sort: CustomerSort::Revenue, ascending: true, ..all() })
            .rows
            .is_sorted_by_key(|row| row.revenue)
    );

    let found = page(&project, CustomerQuery { search: " c00012".to_owned(), ..all() });
    let expected: Vec<_> = by_chance.into_iter().filter(|row| row.id.starts_with("C00012")).collect();
    assert_eq!((found.matches, found.rows), (10, expected));
}

#[test]
fn a_longer_horizon_raises_the_chance() {
    let chance = |days| {
        let recipe =
            json!({ "checks": false, "horizon_days": days, "scorecards": ["C000009"], "network": { "epochs": 1 } });
        analyze(&csv(shop(400, 6)), recipe).scorecards[0].probability
    };
    assert!(chance(7) < chance(60));
}
