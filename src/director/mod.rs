//! The director: spawn areas and the life cycle of targets.

pub(crate) mod exports {}
