//! Reading authored data from TOML.

pub(crate) mod exports {}
