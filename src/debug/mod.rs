//! Explanations and debug drawing.
//!
//! Nothing here runs in an update, and nothing is recorded for it. An explanation asks the search's own rules about
//! each entity of the snapshot, and reads why a slot holds its target from the slot.

mod appraise;
mod canvas;
mod draw;
mod explanation;
mod holding;
mod inspector;
mod pen;
mod ruled_out;
mod saturation;
mod spawn_areas;
mod table;

pub(crate) mod exports {
    pub use super::canvas::{Canvas, Drawing, Layer};
    pub use super::explanation::{AbilityPreview, Appraisal, Explanation, Mistake, PolicyWeight};
    pub use super::holding::PassedOver;
    pub use super::ruled_out::{Check, RuledOut};
}

pub(crate) use self::inspector::Inspector;
