//! A director as it is authored, and the checks of it.

pub(crate) mod amount;
pub(crate) mod learning;
pub(crate) mod limits;
pub(crate) mod motion;
pub(crate) mod response;
pub(crate) mod root;
pub(crate) mod tables;
