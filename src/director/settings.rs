//! A director as it is authored. Each struct is one table of a file.

use glam::Vec3;

use super::MAX_AMOUNT;
use super::amount::{Amount, blend};
use super::layout::Layout;
use super::learner::Learning;
use super::motion::{Heading, TargetMotion};
use super::response::TargetResponse;
use crate::base::checksum::impl_hash;
use crate::base::error::{Checker, Error};
use crate::base::keyword::keywords;
use crate::rules::relation::Team;

/// The least area size or health. Anything less is as good as 0, which would break the rules.
const LEAST: f32 = 1e-6;

keywords! {
    /// Where in the present volume targets are placed.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum SpawnSpread as "spread" {
        /// In any area, at a random point of it.
        #[default]
        Whole = "whole",
        /// Likewise, in the outermost areas: the rim of a wall or floor, or the shell of a box.
        Edge = "edge",
        /// In any area, at its very centre, so that the area size is the spacing of a fixed grid.
        Grid = "grid",
    }
}

keywords! {
    /// When the area at the centre is preferred, for spawning and for activation.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum CentreRule as "centre rule" {
        /// It is an area like any other.
        #[default]
        Never = "never",
        /// Whenever the target before was elsewhere.
        EveryOther = "every_other",
        /// Whenever it can be had.
        WhenFree = "when_free",
    }
}

keywords! {
    /// What can deactivate or destroy a target.
    #[non_exhaustive]
    pub enum TargetTrigger as "trigger" {
        /// It lost health to anything but expiry.
        Hit = "hit",
        /// Its lifespan ended.
        Expiry = "expiry",
        /// It has no health left.
        ZeroHealth = "zero_health",
        /// It was deactivated. For destruction only.
        Deactivation = "deactivation",
    }
}

keywords! {
    #[derive(Default)]
    pub(super) enum SpawnTime as "time to spawn" {
        #[default]
        EachBeat = "each_beat",
        AtStart = "at_start",
    }
}

/// How a [`Director`](crate::Director) places, activates and removes its targets.
///
/// It is checked by [`Director::new`](crate::Director::new). With serde, it is the `[director]` table of a file.
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[must_use]
pub struct DirectorSettings {
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) seed: u64,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) first_key: Option<u64>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) prefer_centre: CentreRule,
    pub(super) volume: Volume,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) target: Blueprint,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) spawning: Spawning,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) activation: Activation,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) deactivation: Deactivation,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) destruction: Destruction,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) recent: Recency,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) difficulty: Difficulty,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) learner: Option<Learning>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(super) struct Volume {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::point"))]
    pub centre: Vec3,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::point"))]
    pub size: Vec3,
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "crate::base::list::optional_point"))]
    pub smallest_size: Option<Vec3>,
    pub area_size: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    pub spread: SpawnSpread,
}

impl_hash!(Volume { floats: centre, size, smallest_size, area_size; others: spread });

/// Declares a table whose every key has a default.
macro_rules! table {
    ($(#[$meta:meta])* $name:ident { $($key:ident: $type:ty = $default:expr,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        pub(super) struct $name {
            $(pub $key: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }
    };
}

table! {
    Blueprint {
        radius: Amount = 0.5.into(),
        health: Amount = 100.0.into(),
        team: Option<Team> = None,
        targetable: bool = false,
        immune: bool = false,
        speed: Amount = 0.0.into(),
        heading: Heading = Heading::Random,
        motion: TargetMotion = TargetMotion::Bounce,
        lifespan_seconds: Option<f64> = None,
        expiry_damage: Option<f32> = None,
    }
}

impl_hash!(Blueprint {
    floats: radius, health, speed, heading, lifespan_seconds, expiry_damage;
    others: team, targetable, immune, motion
});

table! {
    Spawning {
        when: SpawnTime = SpawnTime::EachBeat,
        count: u32 = 1,
        max: Option<u32> = None,
        without_activation: bool = false,
        avoid_blocked_ground: bool = true,
        min_player_distance: f32 = 0.0,
        hidden_from_players: bool = false,
    }
}

impl_hash!(Spawning {
    floats: min_player_distance;
    others: when, count, max, without_activation, avoid_blocked_ground, hidden_from_players
});

table! {
    #[derive(Hash)]
    Activation {
        count: Option<u32> = None,
        max: Option<u32> = None,
        bordering: bool = false,
        reactivate: bool = false,
        response: TargetResponse = TargetResponse::new(),
    }
}

table! {
    Deactivation {
        on: Vec<TargetTrigger> = vec![TargetTrigger::Expiry, TargetTrigger::ZeroHealth],
        health_lost: Option<f32> = None,
        response: TargetResponse = TargetResponse::new(),
    }
}

impl_hash!(Deactivation { floats: health_lost; others: on, response });

table! {
    #[derive(Hash)]
    Destruction {
        on: Vec<TargetTrigger> = vec![TargetTrigger::ZeroHealth],
    }
}

table! {
    Recency {
        seconds: Option<f64> = None,
        max: Option<u32> = None,
    }
}

impl_hash!(Recency { floats: seconds; others: max });

table! {
    Difficulty {
        start_streak: u32 = 0,
        full_streak: u32 = 20,
        miss_penalty: Option<u32> = None,
        target_scale: f32 = 1.0,
    }
}

impl_hash!(Difficulty { floats: target_scale; others: start_streak, full_streak, miss_penalty });

impl Difficulty {
    /// From 0 to 1.
    pub fn at(&self, streak: u32) -> f32 {
        let climb = self.full_streak - self.start_streak;
        streak.saturating_sub(self.start_streak).min(climb) as f32 / climb as f32
    }

    pub fn scaled(&self, radius: f32, difficulty: f32) -> f32 {
        (radius * blend(1.0, self.target_scale, difficulty)).min(MAX_AMOUNT)
    }
}

impl DirectorSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        let mut checker = Checker::at(&["director"]);
        let layout = checker.inside("volume", |checker| self.volume.check(checker));
        checker.inside("target", |checker| self.target.check(checker));
        checker.inside("spawning", |checker| {
            checker.non_negative("min_player_distance", self.spawning.min_player_distance);
        });
        checker.inside("activation", |checker| self.activation.response.check(checker));
        checker.inside("deactivation", |checker| {
            if self.deactivation.on.contains(&TargetTrigger::Deactivation) {
                checker
                    .report("on", "`deactivation` cannot cause itself; use `hit`, `expiry` or `zero_health`");
            }
            self.deactivation.health_lost.inspect(|&lost| checker.positive("health_lost", lost));
            self.deactivation.response.check(checker);
        });
        checker.inside("recent", |checker| {
            self.recent.seconds.inspect(|&time| checker.seconds("seconds", time))
        });
        checker.inside("difficulty", |checker| {
            let Difficulty { start_streak, full_streak, target_scale, .. } = self.difficulty;
            if full_streak <= start_streak {
                let remedy =
                    format_args!("{full_streak} is not allowed; use more than start_streak, {start_streak}");
                checker.report("full_streak", remedy);
            }
            checker.between("target_scale", target_scale, 0.0, MAX_AMOUNT);
        });
        if let Some(learning) = &self.learner {
            checker.inside("learner", |checker| learning.check(checker, layout));
        }
        checker.finish()
    }
}

impl Volume {
    fn check(&self, checker: &mut Checker) -> Option<Layout> {
        check_point(checker, "centre", self.centre);
        for axis in 0..3 {
            let (key, side) = (axis.to_string(), self.size[axis]);
            checker.inside("size", |checker| checker.between(&key, side, 0.0, MAX_AMOUNT));
            if let Some(smallest) = self.smallest_size.filter(|_| side >= 0.0) {
                checker.inside("smallest_size", |checker| checker.between(&key, smallest[axis], 0.0, side));
            }
        }
        checker.between("area_size", self.area_size, LEAST, MAX_AMOUNT);
        if !(self.area_size >= LEAST && self.size.is_finite()) {
            return None;
        }
        let layout = Layout::new(self);
        let areas: f64 = layout.counts.into_iter().map(f64::from).product();
        if areas > f64::from(Layout::MAX_AREAS) {
            let (size, most) = (self.area_size, Layout::MAX_AREAS);
            checker.report("area_size", format_args!("{size} makes more than {most} areas; use larger ones"));
        }
        Some(layout)
    }
}

impl Blueprint {
    fn check(&self, checker: &mut Checker) {
        self.radius.check(checker, "radius", 0.0);
        self.health.check(checker, "health", LEAST);
        self.speed.check(checker, "speed", 0.0);
        self.heading.check(checker);
        if self.heading == Heading::Reverse {
            checker.report(
                "heading",
                "a new target has no heading to reverse; use `random`, `along` or `toward`",
            );
        }
        if let Some(Team(team)) = self.team.filter(|team| !team.is_valid()) {
            checker.report("team", format_args!("team {team} does not exist; use 0 to 63"));
        }
        match self.lifespan_seconds {
            Some(0.0) => checker.report("lifespan_seconds", "0 is not allowed; leave it out for no limit"),
            Some(seconds) => checker.seconds("lifespan_seconds", seconds),
            None => {}
        }
        self.expiry_damage.inspect(|&damage| checker.non_negative("expiry_damage", damage));
    }
}

pub(super) fn check_point(checker: &mut Checker, key: &str, point: Vec3) {
    for axis in 0..3 {
        checker
            .inside(key, |checker| checker.between(&axis.to_string(), point[axis], -MAX_AMOUNT, MAX_AMOUNT));
    }
}
