//! Explanations, audits and debug drawing.
//!
//! Nothing here runs in an update, and nothing is recorded for it. An explanation asks the search's own rules about
//! each entity of the snapshot, and reads why a slot holds its target from the slot.

mod appraise;
pub(crate) mod audit;
pub(crate) mod canvas;
mod draw;
mod explain;
pub(crate) mod explanation;
pub(crate) mod holding;
mod inspector;
mod painter;
pub(crate) mod ruled_out;
mod saturation;
mod spawn_areas;
mod table;

pub(crate) use self::inspector::Inspector;
