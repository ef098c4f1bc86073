//! Players: aim, lock-on, flick and engagement.

pub(crate) mod exports {}

#[derive(Default)]
pub(crate) struct PlayerSystem {}

impl PlayerSystem {
    pub fn reset(&mut self) {}
}
