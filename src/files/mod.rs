//! Reading authored data from TOML, with a line and a remedy for every mistake.

mod fault;
mod file;
mod node;
mod rules;
mod syntax;

pub(crate) use self::node::MAX_PROBLEMS;

pub(crate) mod exports {
    pub use super::file::TomlFile;
    pub use super::rules::Rules;
}
