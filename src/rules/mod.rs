//! What designers author, and the checked forms that it is compiled into.

pub(crate) mod claims;
pub(crate) mod controls;
pub(crate) mod custom_policies;
pub(crate) mod gate;
pub(crate) mod linear_bound;
pub(crate) mod name_bits;
pub(crate) mod needs;
pub(crate) mod overrides;
pub(crate) mod plan;
pub(crate) mod player_plan;
pub(crate) mod policy;
pub(crate) mod policy_builders;
mod policy_text;
pub(crate) mod prefilter;
mod preset;
pub(crate) mod profile;
#[cfg(feature = "serde")]
mod profile_file;
pub(crate) mod relation;
pub(crate) mod rulebook;
pub(crate) mod term;
pub(crate) mod value_columns;
pub(crate) mod viewpoint;
mod warnings;
