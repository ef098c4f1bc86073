//! One search's point of view: a unit, its profile and its slot's overrides, resolved.

use glam::Vec3;

use super::scene::{Asker, Meter, Scene};
use super::table::{NONE, Unit};
use crate::rules::outlook::Outlook;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::space::camera::Camera;
use crate::space::range::Band;

#[derive(Clone, Copy)]
pub(crate) struct Seeker<'a> {
    pub scene: &'a Scene<'a>,
    pub meter: &'a Meter,
    pub plan: &'a Plan,
    pub outlook: Option<&'a Outlook>,
    pub unit: Unit<'a>,
    /// Its own row, which it never picks; [`NONE`] in a query from a point.
    pub row: u32,
    /// Where ranges start.
    pub origin: Vec3,
    pub facing: Vec3,
    pub wanted: Sides,
    /// The range for acquiring.
    pub band: Band,
    /// Infinite if every candidate can be hit.
    pub weapon_range: f32,
    /// The row of its last attacker.
    pub attacker: u32,
    /// Whether nobody else is a candidate.
    pub only_attacker: bool,
    pub drops_zero_score: bool,
}

impl<'a> Seeker<'a> {
    #[inline(always)]
    pub fn new(
        scene: &'a Scene<'a>,
        meter: &'a Meter,
        plan: &'a Plan,
        outlook: Option<&'a Outlook>,
        unit: Unit<'a>,
        row: u32,
    ) -> Self {
        let mut seeker = Self {
            scene,
            meter,
            plan,
            outlook,
            unit,
            row,
            origin: unit.row.position,
            facing: unit.row.facing,
            wanted: scene.diplomacy.wanted(unit.row.side, plan.teams),
            band: plan.band,
            weapon_range: plan.weapon_range.unwrap_or(f32::INFINITY),
            attacker: NONE,
            only_attacker: false,
            drops_zero_score: plan.drop_zero_score && plan.total_weight > 0.0,
        };
        if let Some(outlook) = outlook {
            seeker.facing = outlook.viewpoint.facing.unwrap_or(seeker.facing);
            if let Some(mount) = &outlook.mount {
                let (offset, facing) = mount.place(scene.up, seeker.facing);
                (seeker.origin, seeker.facing) = (seeker.origin + offset, facing);
            }
            seeker.origin = outlook.viewpoint.origin.unwrap_or(seeker.origin);
            seeker.band = outlook.ranges.apply(seeker.band);
            seeker.weapon_range = outlook.weapon_range.unwrap_or(seeker.weapon_range);
        }
        seeker
    }

    #[inline(always)]
    pub fn asker(&self) -> Asker {
        Asker { row: self.row, origin: self.origin }
    }

    /// How far a held target is kept.
    #[inline(always)]
    pub fn keep_radius(&self) -> f32 {
        match self.plan.keep_radius {
            None => self.band.max,
            Some(keep) if self.band.max == self.plan.band.max => keep,
            Some(keep) => (self.band.max + (keep - self.plan.band.max)).min(f32::MAX),
        }
    }

    /// Where sight starts. Moving the start of the search does not move the eyes.
    pub fn eyes(&self) -> Vec3 {
        let (row, offset) = (self.unit.row, self.unit.details.eye_offset);
        let Some(outlook) = self.outlook else { return row.position + offset };
        let facing = outlook.viewpoint.facing.unwrap_or(row.facing);
        let mounted =
            outlook.mount.map_or(row.position, |mount| row.position + mount.place(self.scene.up, facing).0);
        outlook.viewpoint.eyes.unwrap_or(mounted + offset)
    }

    /// The game's camera, or else one at the eyes that looks along the facing.
    pub fn camera(&self) -> Camera {
        let given = self.outlook.and_then(|outlook| outlook.viewpoint.camera);
        given.unwrap_or_else(|| Camera::new(self.eyes(), self.facing, self.scene.up.unit()))
    }

    /// Where the stick points on the ground, unless it rests.
    pub fn stick(&self) -> Option<Vec3> {
        self.outlook?.viewpoint.stick_direction(self.scene.up)
    }
}
