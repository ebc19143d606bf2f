//! Puts a CPU kernel, with its own backward pass, into Burn's graph.

use std::fmt::Debug;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::ops::FloatTensorOps;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Tensor, TensorData};

/// An operation on `N` matrices.
pub trait Operation<const N: usize>: Debug + Send + Sized + 'static {
    /// What the forward kernel keeps for the backward one.
    type Saved: Clone + Debug + Send + 'static;

    /// The definition.
    fn plain(&self, inputs: [Tensor<2>; N]) -> Tensor<2>;

    fn forward(&self, inputs: [Matrix; N], for_training: bool) -> (Matrix, Self::Saved);

    /// The gradient of each input, from that of the output.
    fn backward(&self, saved: Self::Saved, gradient: Matrix) -> [Matrix; N];

    /// The kernel on the CPU, and the definition elsewhere.
    fn apply(self, inputs: [Tensor<2>; N]) -> Tensor<2> {
        if let Some(inputs) = all(inputs.clone().map(|input| input.try_into_primitive::<Flex>().ok())) {
            return Tensor::from_primitive::<Flex>(self.forward(inputs.map(Matrix::contiguous), false).0.0);
        }
        let Some(tracked) = all(inputs.clone().map(|input| input.try_into_primitive::<Autodiff<Flex>>().ok())) else {
            return self.plain(inputs);
        };
        let (output, saved) =
            self.forward(tracked.each_ref().map(|input| Matrix::contiguous(input.primitive().clone())), true);
        let step = BackwardStep(self).prepare::<NoCheckpointing>(tracked.each_ref().map(|input| input.node()));
        Tensor::from_primitive::<Autodiff<Flex>>(match step.compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish(saved, output.0),
            OpsKind::UnTracked(step) => step.finish(output.0),
        })
    }
}

fn all<T, const N: usize>(items: [Option<T>; N]) -> Option<[T; N]> {
    items.into_iter().collect::<Option<Vec<T>>>()?.try_into().ok()
}

#[derive(Debug)]
struct BackwardStep<O>(O);

impl<O: Operation<N>, const N: usize> Backward<Flex, N> for BackwardStep<O> {
    type State = O::Saved;

    fn backward(self, step: Ops<O::Saved, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Matrix::contiguous(gradients.consume::<Flex>(&step.node));
        for (parent, gradient) in step.parents.into_iter().zip(self.0.backward(step.state, gradient)) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, gradient.0);
            }
        }
    }
}

/// A row-major matrix on the CPU; cloning shares it.
#[derive(Clone, Debug)]
pub struct Matrix(FlexTensor);

impl Matrix {
    pub fn new(values: Vec<f32>, columns: usize) -> Self {
        let rows = values.len() / columns;
        Self(FlexTensor::from_data(TensorData::new(values, [rows, columns])))
    }

    fn contiguous(tensor: FlexTensor) -> Self {
        Self(if tensor.as_slice::<f32>().is_some() { tensor } else { tensor.to_contiguous() })
    }

    pub fn values(&self) -> &[f32] {
        self.0.as_slice().unwrap_or_default()
    }

    pub fn columns(&self) -> usize {
        self.0.layout().shape()[1]
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::contiguous(Flex::float_matmul(self.0.clone(), other.0.clone()))
    }

    /// `selfᵀ · other`
    pub fn transposed_times(&self, other: &Self) -> Self {
        Self::contiguous(Flex::float_matmul(self.0.transpose(0, 1), other.0.clone()))
    }

    pub fn transposed(&self) -> Self {
        Self(self.0.transpose(0, 1).to_contiguous())
    }
}
