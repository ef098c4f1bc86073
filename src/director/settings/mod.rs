//! A director as it is authored, and the checks of it.

pub(crate) mod amount;
pub(crate) mod extras;
pub(crate) mod learning;
pub(crate) mod limits;
pub(crate) mod motion;
pub(crate) mod response;
pub(crate) mod root;
#[cfg(feature = "serde")]
pub(crate) mod saved;
pub(crate) mod tables;
