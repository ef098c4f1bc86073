//! Whether a friend's body lies across a shot.

use glam::Vec3;

use crate::index::{Table, Unit};
use crate::rules::{Diplomacy, Side, Sides, Teams};
use crate::space::{Metric, Up};

/// A shot from an eye to an aim point.
#[derive(Clone, Copy)]
pub(crate) struct LineOfFire {
    pub from: Vec3,
    pub to: Vec3,
    pub metric: Metric,
    /// The side whose fog it heeds.
    pub viewer: Side,
    pub friends: Sides,
    /// The rows of the shooter and the target.
    pub ends: [u32; 2],
}

impl LineOfFire {
    pub fn new(
        [from, to]: [Vec3; 2],
        flat: Option<Up>,
        side: Side,
        diplomacy: &Diplomacy,
        ends: [u32; 2],
    ) -> Self {
        let metric = Metric { flat, edge_to_edge: true };
        Self { from, to, metric, viewer: side, friends: diplomacy.wanted(side, Teams::Friends), ends }
    }

    /// The unit in a row, if it is a visible friend at neither end.
    ///
    /// One that was killed since the snapshot still counts, so that a batch of casts equals the same casts one by one.
    #[inline(always)]
    pub fn bystander<'a>(&self, table: &'a Table, row: u32) -> Option<Unit<'a>> {
        let unit = table.unit(row);
        let is_friend = unit.row.is_indexed() && self.friends.contains(unit.row.side());
        (is_friend && !self.ends.contains(&row) && unit.is_seen_by(self.viewer)).then_some(unit)
    }

    /// A shot that only grazes a body passes, and so does one that starts inside it.
    pub fn is_blocked_by(&self, table: &Table, row: u32) -> bool {
        let offset_to = |point: Vec3| self.metric.flatten(point - self.from);
        let path = offset_to(self.to);
        self.bystander(table, row).filter(|_| path.is_finite()).is_some_and(|friend| {
            let (body, centre) = (friend.body(), offset_to(friend.row.position));
            let crosses =
                |[enter, leave]: [f64; 2]| 0.0 <= enter && enter < leave.min(path.as_dvec3().length());
            body.span_along(path, centre, 0.0).is_some_and(crosses) && !body.has_face_along(path, centre)
        })
    }
}

pub(crate) trait BlockerFinder: Sync {
    /// The row of any friend that blocks the line.
    fn blocker_of(&self, line: &LineOfFire) -> Option<u32>;
}
