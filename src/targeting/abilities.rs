//! Adding, previewing and activating abilities.

use hecs::World;

use super::Targeting;
use crate::world::view::Frame;

impl Targeting {
    pub(super) fn abilities_before_selection(&mut self, _world: &mut World, _frame: Frame<'_>) {}

    pub(super) fn abilities_after_selection(&mut self, _world: &mut World, _frame: Frame<'_>) {}
}
