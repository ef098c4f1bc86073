//! Searches that belong to no selector: a [`request`] that the [`finder`] answers from the last snapshot, the shapes
//! of an [`area`], and the search over a game's own [`columns`].

pub(crate) mod area;
pub(crate) mod columns;
pub(crate) mod finder;
pub(crate) mod request;
