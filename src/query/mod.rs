//! Searches that belong to no selector.

pub(crate) mod area;
pub(crate) mod columns;
pub(crate) mod finder;
pub(crate) mod request;
