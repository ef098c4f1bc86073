//! The first module to know hecs: shared components, adapters for the game's own, and the read-only view.

pub(crate) mod adapters;
pub(crate) mod arguments;
pub(crate) mod between;
pub(crate) mod components;
pub(crate) mod entities;
pub(crate) mod prepared;
pub(crate) mod scale;
pub(crate) mod view;
