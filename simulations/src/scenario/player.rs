//! Players: cameras, sticks, buttons and aim.

use std::collections::BTreeSet;

use serde::Deserialize;
use swarmlock::glam::Vec3;
use swarmlock::{Camera, Pose, ProfileId, Rules, Targeting, Up};

use super::Traits;
use super::check::Check;
use super::point::Point;

/// Where a unit's camera is, and where it looks. What is left out follows the unit.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Rig {
    position: Option<Point>,
    /// Ahead, left and up.
    offset: Option<Point>,
    forward: Option<Point>,
    look_at: Option<Point>,
    fov_degrees: Option<f32>,
    aspect: Option<f32>,
}

impl Rig {
    fn check(&self, check: &mut Check<'_, '_>) {
        check.finite_points("position", &self.position);
        check.finite_points("offset", &self.offset);
        check.finite_points("forward", &self.forward);
        check.finite_points("look_at", &self.look_at);
        check.between("fov_degrees", self.fov_degrees, 1.0..=179.0);
        check.between("aspect", self.aspect, 0.01..=100.0);
        if self.position.is_some() && self.offset.is_some() {
            check.report("offset", "a camera stands still or follows the unit; remove this or `position`");
        }
        if self.forward.is_some() && self.look_at.is_some() {
            check.report("look_at", "a camera looks one way; remove this or `forward`");
        }
        if self.forward.is_some_and(|forward| forward.numbers().iter().all(|number| *number == 0.0)) {
            check.report("forward", "this is no direction; use one such as [1, 0]");
        }
    }

    pub fn camera(&self, pose: &Pose, up: Up) -> Camera {
        let sky = up.point([0.0; 2], 1.0);
        let ahead = up.point(up.ground(pose.facing), 0.0).normalize_or(Vec3::X);
        let offset = self.offset.map_or(Vec3::ZERO, |offset| offset.in_world(Up::Z));
        let following = pose.position + ahead * offset.x + left_of(ahead, up) * offset.y + sky * offset.z;
        let position = self.position.map_or(following, |position| position.in_world(up));
        let toward = self.look_at.map(|point| point.in_world(up) - position);
        let forward = toward.or(self.forward.map(|forward| forward.in_world(up))).unwrap_or(pose.facing);
        Camera::new(position, forward, sky)
            .field_of_view(self.fov_degrees.unwrap_or(60.0), self.aspect.unwrap_or(16.0 / 9.0))
    }
}

fn left_of(facing: Vec3, up: Up) -> Vec3 {
    up.point([0.0; 2], 1.0).cross(facing)
}

/// Component: the shares of a unit's shots that hit, on each side of its facing.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Accuracy {
    left: f32,
    right: f32,
}

impl Accuracy {
    /// Straight ahead counts as the right.
    pub fn toward(self, target: Vec3, shooter: &Pose, up: Up) -> f32 {
        if left_of(shooter.facing, up).dot(target - shooter.position) > 0.0 { self.left } else { self.right }
    }

    /// That of the weak side, if there is one.
    pub fn weakest(self) -> Option<f32> {
        (self.left != self.right).then_some(self.left.min(self.right))
    }
}

/// What a player event is called in a trace and in an expectation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EventKind {
    Locked,
    LockMoved,
    Unlocked,
    LockRefused,
    TeammateLocked,
    TeammateUnlocked,
    Engaged,
    Disengaged,
}

impl EventKind {
    pub fn word(self) -> String {
        serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default().to_owned()
    }
}

impl Traits {
    pub fn is_player(&self) -> bool {
        self.player == Some(true)
    }

    pub fn profiles(&self) -> impl Iterator<Item = &str> {
        self.profile.iter().chain(self.weapons().iter().map(|weapon| &weapon.profile)).map(String::as_str)
    }

    pub(super) fn check_controls(&self, check: &mut Check<'_, '_>) {
        self.camera.iter().for_each(|rig| check.inside("camera", |check| rig.check(check)));
        check_stick("stick", self.stick, check);
        check_stick("flick_stick", self.flick_stick, check);
        if let Some(Accuracy { left, right }) = self.accuracy {
            check.inside("accuracy", |check| {
                check.between("left", left, 0.0..=1.0);
                check.between("right", right, 0.0..=1.0);
            });
        }
    }

    /// Refuses the controls that would do nothing on `unit`.
    pub(super) fn check_controls_fit(&self, unit: &Self, check: &mut Check<'_, '_>) {
        let viewing = [
            ("player", self.is_player()),
            ("camera", self.camera.is_some()),
            ("stick", self.stick.is_some()),
        ];
        for key in given(viewing).filter(|_| !unit.is_armed()) {
            check.report(key, "this acts on a search; give the unit `profile` or `weapons`");
        }
        unit.require_player([("flick_stick", self.flick_stick.is_some())], check);
        if self.accuracy.is_some() && unit.triggers().next().is_none() {
            check.report("accuracy", "the unit fires no shots; give it `fire`");
        }
    }

    /// Refuses those of the keys that are given, unless this is a player.
    pub(super) fn require_player(
        &self,
        keys: impl IntoIterator<Item = (&'static str, bool)>,
        check: &mut Check<'_, '_>,
    ) {
        for key in given(keys).filter(|_| !self.is_player()) {
            check.report(key, "only a player has a lock; give the unit `player = true`");
        }
    }
}

/// The keys that are paired with `true`.
pub(super) fn given(
    keys: impl IntoIterator<Item = (&'static str, bool)>,
) -> impl Iterator<Item = &'static str> {
    keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
}

pub(super) fn check_stick(key: &str, stick: Option<[f32; 2]>, check: &mut Check<'_, '_>) {
    stick.into_iter().flatten().all(|push| check.between(key, push, -1.0..=1.0));
}

/// The profiles that have an engagement, read from their authored form.
pub(super) fn engaging_profiles(rules: &Rules, targeting: &Targeting) -> BTreeSet<String> {
    let engages = |name: &&str| {
        let authored = serde_json::to_value(targeting.profile(ProfileId::of(name))).unwrap_or_default();
        authored["engagement"]["radius"].is_number() && authored["engagement"]["enabled"] != false
    };
    rules.profile_names().filter(engages).map(str::to_owned).collect()
}
