//! Abilities as they are authored, checked, compiled and registered.

pub(crate) mod area;
pub(crate) mod compiled;
pub(crate) mod definition;
pub(crate) mod effect;
pub(crate) mod policy;
pub(crate) mod registry;
pub(crate) mod shared;
