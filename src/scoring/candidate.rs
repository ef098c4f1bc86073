//! A target as one seeker finds it, before any rule is asked.

use glam::Vec3;

use super::Seeker;
use crate::index::Unit;

#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub row: u32,
    pub unit: Unit<'a>,
    /// From the seeker's origin to its position.
    pub offset: Vec3,
    pub distance: f32,
    /// Which of its aim points is being judged.
    pub aim: u8,
}

impl<'a> Candidate<'a> {
    #[inline(always)]
    pub fn new(seeker: &Seeker<'a>, row: u32) -> Self {
        let unit = seeker.scene.table.unit(row);
        let offset = unit.row.position - seeker.origin;
        Self {
            row,
            unit,
            offset,
            distance: seeker.plan.metric.distance(offset, &seeker.body, &unit.body()),
            aim: 0,
        }
    }

    #[inline(always)]
    pub fn aim_point(&self) -> Vec3 {
        self.unit.aim_point(self.aim)
    }

    pub fn has_aim(&self, aim: u8) -> bool {
        usize::from(aim) < self.unit.aims().len()
    }

    pub fn at_each_aim(self) -> impl Iterator<Item = Self> {
        (0..self.unit.aims().len()).map(move |aim| Self { aim: aim as u8, ..self })
    }
}
