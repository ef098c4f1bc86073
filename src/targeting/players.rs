//! Locks, flicks and engagement.

use hecs::World;

use super::Targeting;
use crate::world::view::Frame;

impl Targeting {
    pub(super) fn players_before_selection(&mut self, _world: &mut World, _frame: Frame<'_>) {}

    pub(super) fn players_after_selection(&mut self, _world: &mut World, _frame: Frame<'_>) {}
}
