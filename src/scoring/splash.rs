//! Whom a splash around a target counts.

use super::rank::tier_of;
use crate::index::Unit;
use crate::rules::{Plan, Side, Sides};

pub(crate) struct SplashQuery<'a> {
    pub plan: &'a Plan,
    pub side: Side,
    /// The side whose fog it heeds.
    pub viewer: Side,
    /// The sides that the plan picks, and those that are friends.
    pub enemies: Sides,
    pub friends: Sides,
    /// Between centres.
    pub radius: f32,
}

#[derive(Clone, Copy)]
pub(crate) enum Caught {
    Enemy,
    Friend,
}

impl SplashQuery<'_> {
    /// An enemy counts only if the plan may pick it, by its categories, with no order.
    #[inline(always)]
    pub fn kind_of(&self, unit: Unit<'_>) -> Option<Caught> {
        let side = unit.row.side();
        if !unit.row.is_target() || !unit.is_seen_by(self.viewer) {
            None
        } else if self.enemies.contains(side) {
            let names = &self.plan.names;
            tier_of(names, unit).filter(|_| !unit.has_any(&names.only_on_order)).map(|_| Caught::Enemy)
        } else {
            self.friends.contains(side).then_some(Caught::Friend)
        }
    }
}

pub(crate) trait SplashCounter: Sync {
    /// How many of each kind of [`Caught`] are within the radius of a row.
    fn count(&self, query: &SplashQuery<'_>, row: u32) -> [u32; 2];
}
