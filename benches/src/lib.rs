//! What the benchmarks share: the games, the peers, the timing and the tables.

pub mod bare;
pub mod cliffs;
pub mod contest;
pub mod games;
pub mod peers;
pub mod race;
pub mod report;
pub mod timing;
