//! Reads [`components`], checks all of them, and copies into [`rows`] only what some profile reads.

pub(crate) mod components;
pub(super) mod rows;
