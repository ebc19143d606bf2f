//! The factors in sentences.

use leptos::prelude::*;

use crate::domain::{Factor, Factors, Feature, Part, largest_first, words};
use crate::ui::parts::{notes, tile};
use crate::ui::studies::or_dash;

/// A value that fewer visitors have than this does not lead.
const LEAST_SHARE: f64 = 0.02;

pub fn label(feature: &Feature, factor: &Factor) -> String {
    format!("{}: {}", feature.name, factor.value)
}

pub fn times(effect: f64) -> String {
    format!("×{}", words::number(effect.exp2(), 2))
}

/// The reversal that touches most visitors, of those whose raw rate flatters them.
pub fn paradox(factors: &Factors) -> Option<(&Feature, &Factor)> {
    let reversed = factors.all().filter(|(_, factor)| factor.reversed);
    largest_first(reversed, |(_, factor)| factor.visitors * (factor.raw_effect - factor.effect)).first().copied()
}

pub fn sentences(factors: &Factors) -> (String, String) {
    let common = factors.all().filter(|(_, factor)| factor.visitors >= LEAST_SHARE * factors.visitors);
    let ranked = largest_first(common, |(_, factor)| factor.effect);
    match (ranked.first(), ranked.last()) {
        (Some((for_feature, best)), Some((against_feature, worst))) if factors.test[&factors.model].beats_guessing(factors.test_visitors) => (
            format!("{} goes most with converting: {} the odds", words::quoted(label(for_feature, best)), times(best.effect)),
            format!(
                "{} goes most against it, at {}. Each effect allows for all the others. They show what goes with converting, not what causes it.",
                words::quoted(label(against_feature, worst)),
                times(worst.effect)
            ),
        ),
        _ => (
            "Nothing here clearly tells who converts".to_owned(),
            "On visitors it had not seen, the model ranks no better than chance might. Treat the effects below as hints, and add columns or visitors.".to_owned(),
        ),
    }
}

pub fn tiles(factors: &Factors) -> AnyView {
    let auc = or_dash(factors.test[&factors.model].roc_auc.map(|auc| words::number(auc, 3)));
    view! {
        <div class="tiles">
            {tile("Visitors", words::whole(factors.visitors), words::counted(factors.features.len() as f64, "feature"))}
            {tile("Converted", words::whole(factors.conversions), words::chance(factors.conversions / factors.visitors))}
            {tile("Test AUC", auc, format!("{}; guessing scores 0.5", factors.model.label()))}
        </div>
    }
    .into_any()
}

pub fn cautions(factors: &Factors) -> AnyView {
    let reversal = paradox(factors).map(|(feature, factor)| {
        let (looks, is) = if factor.effect < 0.0 { ("well", "lowers") } else { ("poorly", "raises") };
        format!(
            "The raw rates mislead (Simpson’s paradox). {} seems to convert {looks}, at {}, but among visitors who are otherwise alike it {is} the odds: {}.",
            words::quoted(label(feature, factor)),
            words::percent(factor.rate, 2),
            times(factor.effect)
        )
    });
    let used = factors.columns.iter().filter(|column| column.part != Part::Unused);
    let suspects = used.filter_map(|column| {
        Some(format!("{} {}. It can be left out under Columns.", words::quoted(&column.name), column.flag.as_ref()?))
    });
    notes("Cautions", &reversal.into_iter().chain(suspects).collect::<Vec<_>>())
}
