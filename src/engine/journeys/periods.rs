//! How far the touches, and the conversions, can be taken as complete. Each gives the start of the first day that cannot.

use super::Journeys;
use crate::engine::table::main_period;

/// So many conversions do not fail to come by chance.
const TELLING_SHORTFALL: f64 = 15.0;

impl Journeys {
    /// Beyond it lie only a few stray touches, or the thin tail of journeys that began earlier.
    pub fn busy_until(&self) -> f64 {
        let (period, days) = (main_period(&self.touch_days, 3, 0.005), &self.touch_days);
        let mut counts = vec![0.0; (period.end - period.start).max(0.0) as usize];
        days.iter().filter(|day| period.contains(day)).for_each(|day| counts[(day - period.start) as usize] += 1.0);
        let usual = days.len() as f64 / counts.len() as f64;
        period.end - counts.iter().rev().take_while(|&&count| usual >= 50.0 && count < usual / 50.0).count() as f64
    }

    /// A file of orders is often exported some time before the log.
    pub fn conversions_until(&self) -> f64 {
        let end = self.conversions.iter().map(|conversion| conversion.day).fold(f64::MIN, f64::max).floor() + 1.0;
        let later = self.touch_days.iter().filter(|&&day| day >= end + 1.0).count() as f64;
        let expected = self.conversions.len() as f64 * later / (self.touch_days.len() as f64 - later);
        if expected >= TELLING_SHORTFALL { end } else { f64::INFINITY }
    }
}
