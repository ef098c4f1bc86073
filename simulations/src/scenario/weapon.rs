//! Weapons and leashes.

use serde::Deserialize;
use swarmlock::glam::Vec3;
use swarmlock::{Mount, ProfileId, Slot};

use super::check::Check;
use super::point::Point;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Weapon {
    pub name: String,
    pub profile: String,
    pub fire: Option<String>,
    /// Ahead, left and up.
    mount: Option<Point>,
    pub heading_degrees: Option<f32>,
    arc_degrees: Option<f32>,
    pub turret_degrees_per_second: Option<f32>,
    range: Option<f32>,
    min_range: Option<f32>,
    weapon_range: Option<f32>,
}

impl Weapon {
    pub fn check(&self, check: &mut Check<'_, '_>) {
        check.new_name(&self.name);
        check.profile("profile", &self.profile);
        self.fire.iter().for_each(|name| check.ability("fire", name));
        check.finite_points("mount", &self.mount);
        check.between("heading_degrees", self.heading_degrees, -360.0..=360.0);
        check.between("arc_degrees", self.arc_degrees, 0.0..=360.0);
        check.non_negative("turret_degrees_per_second", self.turret_degrees_per_second);
        check.non_negative("range", self.range);
        check.non_negative("min_range", self.min_range);
        check.non_negative("weapon_range", self.weapon_range);
    }

    /// Of its mount: ahead, left and up.
    pub fn offset(&self) -> Vec3 {
        self.mount.map(|mount| mount.in_world(swarmlock::Up::Z)).unwrap_or_default()
    }

    pub fn slot(&self) -> Slot {
        let mut slot = Slot::new(ProfileId::of(&self.profile)).named(&self.name);
        let is_turned = self.heading_degrees.is_some() || self.arc_degrees.is_some();
        if is_turned || self.mount.is_some() {
            let offset = self.offset();
            let mount = Mount::at(offset.x, offset.y, offset.z);
            let turned = || mount.arc(self.heading_degrees.unwrap_or(0.0), self.arc_degrees.unwrap_or(360.0));
            slot = slot.mounted(if is_turned { turned() } else { mount });
        }
        slot
    }

    pub fn ranges(&self) -> [Option<f32>; 3] {
        [self.range, self.min_range, self.weapon_range]
    }
}

/// Sets those that are given of `range`, `min_range` and `weapon_range`.
pub(crate) fn override_ranges(slot: &mut Slot, ranges: [Option<f32>; 3]) {
    let setters = [Slot::set_radius, Slot::set_min_range, Slot::set_weapon_range];
    ranges
        .into_iter()
        .zip(setters)
        .filter(|(range, _)| range.is_some())
        .for_each(|(range, set)| set(slot, range));
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Leash {
    /// Where the unit stands, by default.
    pub post: Option<Point>,
    /// `inf` lets it off the leash.
    pub length: f32,
}

impl Leash {
    pub fn check(&self, check: &mut Check<'_, '_>) {
        check.finite_points("post", &self.post);
        check.non_negative("length", Some(self.length).filter(|length| *length != f32::INFINITY));
    }
}
