//! The search over columns. It knows nothing of hecs.
//!
//! [`judge`] holds the rules for one pair. [`reference`] applies them to every row. [`kernel`] gets the same
//! answer from an [`index`], by using SIMD [`ceiling`]s to pass over whatever could not win.

pub(crate) mod area;
mod ceiling;
pub(crate) mod columns;
mod curve;
pub(crate) mod index;
pub(crate) mod judge;
pub(crate) mod kernel;
pub(crate) mod ledger;
pub(crate) mod measure;
pub(crate) mod nearby;
pub(crate) mod rank;
mod rating;
pub(crate) mod reference;
pub(crate) mod scene;
pub(crate) mod seeker;
mod sort;
mod splash;
pub(crate) mod table;
