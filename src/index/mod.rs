//! The data that searches read. It holds no rule.
//!
//! A [`table`] has a [`row`] for each entity. Its targets are split into [`layers`] by alliance. A layer that is
//! searched often enough is [`sort`]ed along a Hilbert [`curve`] into a [`tree`] of [`leaf`]s and [`node`]s.

mod curve;
pub(crate) mod layers;
pub(crate) mod leaf;
pub(crate) mod node;
mod order;
pub(crate) mod row;
pub(crate) mod sort;
pub(crate) mod table;
pub(crate) mod tree;
