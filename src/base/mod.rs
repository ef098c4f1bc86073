//! Small tools that every other module stands on.

mod buffer;
pub(crate) mod checksum;
mod clock;
pub(crate) mod error;
#[cfg(feature = "serde")]
pub(crate) mod extended;
pub(crate) mod keys;
mod keyword;
#[cfg(feature = "serde")]
pub(crate) mod list;
mod name;
mod once_table;
mod parallel;
pub(crate) mod prefetch;
pub(crate) mod setters;
pub(crate) mod threads;
pub(crate) mod version;

pub(crate) use self::buffer::{reserve_snugly, resize_snugly, resize_snugly_with};
pub(crate) use self::checksum::{Added, Checksum, HashFloats, impl_hash, spread};
pub(crate) use self::clock::{Beat, Clock, Span, Time};
pub(crate) use self::error::{Checker, Error, Problem, unknown_name};
pub(crate) use self::keyword::{Keyword, keywords};
pub(crate) use self::name::{Name, NameSet, Registry, named_id};
pub(crate) use self::once_table::{Key, OnceTable};
pub(crate) use self::parallel::{Stretch, Workers};
pub(crate) use self::prefetch::{prefetch, prefetch_later, prefetch_whole};
pub(crate) use self::threads::Threads;
pub(crate) use self::version::{ExtendedVersion, FormatVersion};
