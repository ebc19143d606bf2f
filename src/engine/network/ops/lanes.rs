//! Eight numbers at a time.

pub use wide::f32x8 as Lanes;

pub const WIDTH: usize = 8;

/// Up to eight values from the front of a slice; lanes past its end are zero.
#[inline(always)]
pub fn load(values: &[f32]) -> Lanes {
    match values.first_chunk::<WIDTH>() {
        Some(&chunk) => Lanes::from_array(chunk),
        None => Lanes::from_array(std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0))),
    }
}

/// As many lanes as fit at the front of a slice.
#[inline(always)]
pub fn store(values: &mut [f32], lanes: Lanes) {
    match values.first_chunk_mut::<WIDTH>() {
        Some(chunk) => *chunk = lanes.to_array(),
        None => values.iter_mut().zip(lanes.to_array()).for_each(|(value, lane)| *value = lane),
    }
}

/// Lambert's continued fraction to nine terms: within 1e-5, and with no exponential.
#[inline(always)]
pub fn tanh(x: Lanes) -> Lanes {
    const REACHES_ONE: f32 = 6.297;
    let x = x.fast_min(Lanes::splat(REACHES_ONE)).fast_max(Lanes::splat(-REACHES_ONE));
    let square = x * x;
    let above = (((square + 990.0) * square + 135_135.0) * square + 4_729_725.0) * square + 34_459_425.0;
    let below = (((square * 45.0 + 13_860.0) * square + 945_945.0) * square + 16_216_200.0) * square + 34_459_425.0;
    x * above / below
}

#[inline(always)]
pub fn sigmoid(x: Lanes) -> Lanes {
    tanh(x * 0.5) * 0.5 + 0.5
}

/// Saturates where the exact result would leave the range of `f32`, or be slow denormal dust.
#[inline(always)]
pub fn exp(x: Lanes) -> Lanes {
    x.fast_max(Lanes::splat(-40.0)).fast_min(Lanes::splat(40.0)).exp()
}
