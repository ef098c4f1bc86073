//! What the benchmarks share: the peers, the timing and the tables.

pub mod contest;
pub mod peers;
mod random;
pub mod report;
pub mod scenes;
pub mod timing;
