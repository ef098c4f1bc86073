//! The stage that applies the [rules of holding](super::holding) to every slot.

pub(super) mod prepared;
mod slots;
pub(super) mod walk;
