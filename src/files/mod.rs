//! Reading authored data from TOML, with a line and a remedy for every mistake.

mod fault;
pub(crate) mod file;
pub(crate) mod node;
pub(crate) mod rules;
mod syntax;
