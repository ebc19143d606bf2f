//! Touchstone: multi-touch marketing attribution that runs in the browser.
//!
//! ```text
//! page:      ui ─► chart, decision, protocol ─► domain
//! worker:    worker ─► project ─► engine, decision, protocol ─► domain
//! workbook:  workbook ─► decision ─► domain
//! ```

pub mod chart;
pub mod decision;
pub mod domain;
#[cfg(feature = "engine")]
pub mod engine;
#[cfg(feature = "engine")]
pub mod project;
pub mod protocol;
#[cfg(feature = "page")]
pub mod ui;
#[cfg(feature = "workbook")]
pub mod workbook;
#[cfg(all(feature = "engine", target_arch = "wasm32"))]
pub mod worker;
