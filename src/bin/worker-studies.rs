//! The Web Worker for factors, who converts next, and forecasts. It starts only when one of them is wanted.

fn main() {
    #[cfg(target_arch = "wasm32")]
    touchstone::worker::start::<touchstone::project::Studies>();
}
