//! What the benchmarks share: the peers, the timing and the tables.

pub mod bare;
pub mod contest;
pub mod peers;
pub mod race;
pub mod report;
pub mod timing;
