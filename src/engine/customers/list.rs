//! The customer table: sorted ahead of time, so that any page of any search comes at once.

use std::cell::RefCell;
use std::rc::Rc;

use super::Predictions;
use crate::domain::{CustomerPage, CustomerQuery, CustomerRow, CustomerSort};
use crate::engine::Monitor;
use crate::engine::journeys::Journeys;

const LATEST_TOUCHES: usize = 6;
const MOST_ROWS_A_PAGE: usize = 500;

pub struct CustomerList {
    journeys: Rc<Journeys>,
    predictions: Option<Rc<Predictions>>,
    /// For each column, the customers from its smallest value up.
    orders: Vec<(CustomerSort, Rc<[u32]>)>,
    /// Every id in lower case, each ending in a line feed, and where each ends.
    search_text: (String, Vec<u32>),
    /// The last search, kept while the user scrolls.
    found: RefCell<Option<(String, CustomerSort, Rc<[u32]>)>>,
}

impl CustomerList {
    pub async fn new(journeys: Rc<Journeys>, predictions: Option<Rc<Predictions>>, monitor: Monitor<'_>) -> Self {
        use CustomerSort::*;
        let mut list = Self {
            journeys,
            predictions,
            orders: Vec::new(),
            search_text: Default::default(),
            found: RefCell::default(),
        };
        let customers = 0..list.journeys.customers() as u32;
        let mut by_id: Vec<u32> = customers.clone().collect();
        by_id.sort_by_key(|&customer| list.journeys.id(customer as usize));
        let columns = [Probability, Touches, Conversions, Revenue, ExpectedRevenue];
        for (done, column) in columns.into_iter().enumerate() {
            monitor.step(done, columns.len()).await;
            let mut keyed: Vec<(f32, u32)> = by_id
                .iter()
                .rev()
                .map(|&customer| (list.value(customer as usize, column).unwrap_or(0.0) as f32, customer))
                .collect();
            keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
            list.orders.push((column, keyed.into_iter().map(|(_, customer)| customer).collect()));
        }
        list.orders.push((Id, by_id.into()));
        let (text, ends) = &mut list.search_text;
        for customer in customers {
            text.extend([&list.journeys.id(customer as usize).to_lowercase(), "\n"]);
            ends.push(text.len() as u32);
        }
        list
    }

    pub fn page(&self, query: &CustomerQuery) -> CustomerPage {
        let order = self.matches(&query.search.trim().to_lowercase(), query.sort);
        let at = |place: usize| order[if query.ascending { place } else { order.len() - 1 - place }] as usize;
        let places = (query.offset..order.len()).take(query.limit.min(MOST_ROWS_A_PAGE));
        CustomerPage {
            matches: order.len(),
            offset: query.offset,
            rows: places.map(|place| self.row(at(place))).collect(),
        }
    }

    fn matches(&self, search: &str, sort: CustomerSort) -> Rc<[u32]> {
        let order =
            self.orders.iter().find(|(column, _)| *column == sort).map(|(_, order)| order.clone()).unwrap_or_default();
        if search.is_empty() {
            return order;
        }
        let mut found = self.found.borrow_mut();
        found.take_if(|(text, column, _)| text != search || *column != sort);
        let filter = || {
            let ((text, ends), mut customer) = (&self.search_text, 0);
            let mut is_match = vec![false; ends.len()];
            for (start, _) in text.match_indices(search) {
                while ends[customer] as usize <= start {
                    customer += 1;
                }
                is_match[customer] = true;
            }
            (search.to_owned(), sort, order.iter().copied().filter(|&customer| is_match[customer as usize]).collect())
        };
        found.get_or_insert_with(filter).2.clone()
    }

    fn value(&self, customer: usize, column: CustomerSort) -> Option<f64> {
        let conversions = self.journeys.conversions_of(customer).iter();
        match column {
            CustomerSort::Id => None,
            CustomerSort::Touches => Some(self.journeys.touches_of(customer).len() as f64),
            CustomerSort::Conversions => Some(conversions.fold(0.0, |sum, conversion| sum + conversion.count)),
            CustomerSort::Revenue => Some(conversions.fold(0.0, |sum, conversion| sum + conversion.revenue)),
            CustomerSort::Probability => Some(self.predictions.as_ref()?.probabilities[customer].into()),
            CustomerSort::ExpectedRevenue => {
                self.predictions.as_ref()?.expected_revenue.get(customer).map(|&revenue| revenue.into())
            }
        }
    }

    fn row(&self, customer: usize) -> CustomerRow {
        let journeys = &self.journeys;
        let channels = &journeys.touch_channels[journeys.touches_of(customer)];
        CustomerRow {
            id: journeys.id(customer).to_owned(),
            people: journeys.people(customer),
            touches: channels.len(),
            latest: channels[channels.len().saturating_sub(LATEST_TOUCHES)..]
                .iter()
                .map(|&channel| journeys.name(channel).to_owned())
                .collect(),
            conversions: self.value(customer, CustomerSort::Conversions).unwrap_or(0.0),
            revenue: self.value(customer, CustomerSort::Revenue).unwrap_or(0.0),
            probability: self.value(customer, CustomerSort::Probability),
            expected_revenue: self.value(customer, CustomerSort::ExpectedRevenue),
        }
    }
}
