//! Whom a splash around a target counts.

use super::categories::tier_of;
use crate::index::table::Unit;
use crate::rules::plan::Plan;
use crate::rules::relation::{Side, Sides};

pub(crate) struct SplashQuery<'a> {
    pub plan: &'a Plan,
    pub side: Side,
    /// The sides that the plan picks, and those that are friends.
    pub enemies: Sides,
    pub friends: Sides,
    /// Between centres.
    pub radius: f32,
}

impl SplashQuery<'_> {
    /// 0 if it counts as an enemy, for which it must be of the plan's categories, and 1 if as a friend.
    #[inline(always)]
    pub fn kind_of(&self, unit: Unit<'_>) -> Option<usize> {
        let side = unit.row.side();
        if !unit.row.is_target() || !unit.is_seen_by(self.side) {
            None
        } else if self.enemies.contains(side) {
            tier_of(&self.plan.names, unit).map(|_| 0)
        } else {
            self.friends.contains(side).then_some(1)
        }
    }
}

pub(crate) trait SplashCounter: Sync {
    /// How many of each [kind](SplashQuery::kind_of) are within the radius of a row.
    fn count(&self, query: &SplashQuery<'_>, row: u32) -> [u32; 2];
}
