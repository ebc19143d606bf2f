//! The network's heavy operations. Each is defined by plain tensor code, which any device runs,
//! and has a fused SIMD kernel for the CPU that the tests hold to that definition.

mod attend;
mod fused;
mod lanes;
mod lstm;
mod poisson;
mod pool;
#[cfg(test)]
mod tests;

pub(super) use attend::Attend;
pub(super) use fused::Operation;
pub(super) use lstm::Lstm;
pub(super) use poisson::Poisson;
pub(super) use pool::Pool;

use burn::tensor::{Device, Int, Tensor, TensorData};

pub(super) fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let rows = values.len() / columns;
    Tensor::from_data(TensorData::new(values, [rows, columns]), device)
}

pub(super) fn indices(values: Vec<i32>, device: &Device) -> Tensor<1, Int> {
    let count = values.len();
    Tensor::from_data(TensorData::new(values, [count]), device)
}
