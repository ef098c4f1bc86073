//! Explanations and debug drawing.

pub(crate) mod exports {}
