//! Attributes and channels that give the outcome away, as a status set after the sale would.

use super::{Attribute, Journeys};
use crate::domain::words;

/// People who did not convert, and who did.
type Counts = [f64; 2];

/// Whether many converters are in groups that hardly anyone else is in.
fn is_telling(groups: &[Counts], [others, converters]: Counts) -> bool {
    let is_extreme = |group: &&Counts| group[1] * others > 200.0 * group[0] * converters && group[1] > 9.0 * group[0];
    let telling: f64 = groups.iter().filter(is_extreme).map(|group| group[1]).sum();
    telling >= 20.0 && telling > 0.3 * converters && others > 0.5 * converters
}

pub(super) fn attribute_leaks(attribute: &Attribute, journeys: &Journeys) -> bool {
    let (mut by_value, mut all) = (vec![[0.0; 2]; attribute.values.len()], [0.0; 2]);
    for (customer, &code) in
        attribute.codes.iter().enumerate().filter(|&(customer, _)| !journeys.touches_of(customer).is_empty())
    {
        let outcome = usize::from(!journeys.conversions_of(customer).is_empty());
        by_value[code as usize][outcome] += journeys.people(customer);
        all[outcome] += journeys.people(customer);
    }
    is_telling(&by_value, all)
}

/// A sentence for each attribute in use, and each channel, that gives the outcome away.
pub fn warnings(journeys: &Journeys) -> Vec<String> {
    let (mut by_channel, mut all) = (vec![[0.0; 2]; journeys.channels.len()], [0.0; 2]);
    let mut last_customer = vec![usize::MAX; journeys.channels.len()];
    for customer in 0..journeys.customers() {
        let outcome = usize::from(!journeys.conversions_of(customer).is_empty());
        all[outcome] += journeys.people(customer);
        for channel in &journeys.touch_channels[journeys.touches_of(customer)] {
            if std::mem::replace(&mut last_customer[channel.index()], customer) != customer {
                by_channel[channel.index()][outcome] += journeys.people(customer);
            }
        }
    }
    let channels = journeys.channels.iter().zip(by_channel).filter(|&(_, counts)| is_telling(&[counts], all)).map(|(name, _)| {
        format!("The channel {} gives the outcome away: nearly everyone who has it converts. If it is part of buying, such as an order confirmation, exclude it with a channel rule.", words::quoted(name))
    });
    let attributes =
        journeys.attributes.iter().filter(|attribute| attribute_leaks(attribute, journeys)).map(|attribute| {
            format!(
                "The attribute {} gives the outcome away, which leaves little for the channels to explain.",
                words::quoted(&attribute.name)
            )
        });
    channels.chain(attributes).collect()
}
