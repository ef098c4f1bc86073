//! The search over columns. It knows nothing of hecs.
//!
//! [`judge`] holds the rules for one pair. [`reference`] applies them to every row. [`kernel`] gets the same
//! answer from an [`index`], by using SIMD [`ceiling`]s to pass over whatever could not win.
//! [`squad`] does the commonest cases eight seekers at a time, and [`scout`] those of them that stand alone.

pub(crate) mod area;
mod around;
pub(crate) mod block;
mod ceiling;
pub(crate) mod columns;
mod curve;
mod exact;
pub(crate) mod group;
mod hope;
pub(crate) mod index;
pub(crate) mod judge;
pub(crate) mod kernel;
pub(crate) mod lanes;
pub(crate) mod ledger;
pub(crate) mod measure;
mod nearby;
pub(crate) mod pack;
pub(crate) mod rank;
mod rating;
pub(crate) mod reference;
pub(crate) mod scene;
pub(crate) mod scout;
pub(crate) mod seeker;
pub(crate) mod settled;
mod shadow;
mod sort;
mod splash;
pub(crate) mod squad;
pub(crate) mod table;
mod vicinity;
