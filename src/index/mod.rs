//! The data that searches read. It holds no rule.

mod curve;
pub(crate) mod layers;
pub(crate) mod leaf;
pub(crate) mod node;
mod order;
pub(crate) mod row;
pub(crate) mod sort;
pub(crate) mod table;
pub(crate) mod tree;
