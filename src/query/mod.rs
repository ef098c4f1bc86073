//! Searches that belong to no selector.

pub(crate) mod area;
pub(crate) mod columns;
mod finder;
pub(crate) mod request;

pub(crate) use self::area::{Area, Placement, nearest_first};
pub(crate) use self::finder::Finder;
pub(crate) use self::request::{Found, QuerySource, TargetQuery};
