//! Small tools that every other module stands on.

pub(crate) mod buffer;
pub(crate) mod checksum;
pub(crate) mod clock;
pub(crate) mod error;
#[cfg(feature = "serde")]
pub(crate) mod extended;
pub(crate) mod keys;
pub(crate) mod keyword;
#[cfg(feature = "serde")]
pub(crate) mod list;
pub(crate) mod name;
pub(crate) mod once_table;
pub(crate) mod parallel;
pub(crate) mod prefetch;
pub(crate) mod setters;
pub(crate) mod threads;
pub(crate) mod version;
