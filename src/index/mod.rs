//! The data that searches read. It holds no rule.

mod curve;
mod layers;
mod leaf;
mod node;
mod order;
mod row;
mod sort;
mod table;
mod tree;

pub(crate) use self::layers::{Index, Layer, MOST_LAYERS, TargetCounts};
pub(crate) use self::leaf::{Leaf, words_of};
pub(crate) use self::node::Node;
pub(crate) use self::row::{Flag, NONE, Row, Status};
pub(crate) use self::sort::{Entry, MOST_PARTS, Sorter, share};
pub(crate) use self::table::{Present, Table, TableSlice, Tiebreak, Unit};
pub(crate) use self::tree::Tree;
