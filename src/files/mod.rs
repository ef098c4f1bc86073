//! Reading authored data from TOML, with a line and a remedy for every mistake.

mod fault;
pub(crate) mod file;
mod node;
pub(crate) mod rules;
mod syntax;

pub(crate) use self::node::MAX_PROBLEMS;
