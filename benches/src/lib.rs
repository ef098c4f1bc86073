//! Benchmarks of swarmlock and its peers.
