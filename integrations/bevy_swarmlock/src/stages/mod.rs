//! The system of each of the [`SwarmlockSystems`](crate::SwarmlockSystems).

pub(crate) mod cast;
pub(crate) mod direct;
pub(crate) mod select;
