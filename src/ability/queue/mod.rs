//! Collects submitted and automatic casts, and executes them as one batch.

pub(crate) mod auto_fire;
pub(crate) mod batch;
mod order;
