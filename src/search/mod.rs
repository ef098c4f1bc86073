//! The search over columns. It knows nothing of hecs.

pub(crate) mod rank;
