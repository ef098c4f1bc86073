//! The parts of the settings. Each struct is one table of a file.

use glam::Vec3;

use super::amount::{Amount, blend};
use super::limits::{MAX_AMOUNT, check_point};
use super::motion::{Heading, TargetMotion};
use super::response::TargetResponse;
use crate::base::{Checker, impl_hash, keywords};
use crate::rules::Team;

/// The least area size or health. Anything less is as good as 0, which would break the rules.
const LEAST: f32 = 1e-6;
const MAX_AREAS: u32 = 1 << 24;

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
    pub(crate) enum SpawnTime as "time to spawn" {
        #[default]
        EachBeat = "each_beat",
        AtStart = "at_start",
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Volume {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::array"))]
    pub centre: Vec3,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::array"))]
    pub size: Vec3,
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "crate::base::list::optional_array"))]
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
        pub(crate) struct $name {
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
        let span = self.full_streak - self.start_streak;
        streak.saturating_sub(self.start_streak).min(span) as f32 / span as f32
    }

    pub fn scaled(&self, radius: f32, difficulty: f32) -> f32 {
        (radius * blend(1.0, self.target_scale, difficulty)).min(MAX_AMOUNT)
    }
}

impl Volume {
    pub fn area_counts(&self) -> [u32; 3] {
        // The tolerance lets a side of 0.9 hold three areas of 0.3, however those round.
        let fit = |side: f32| ((f64::from(side) / f64::from(self.area_size) * (1.0 + 2e-7)) as u32).max(1);
        self.size.to_array().map(fit)
    }

    /// Returns the area counts, unless a mistake leaves them undefined.
    pub fn check(&self, checker: &mut Checker) -> Option<[u32; 3]> {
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
        let counts = self.area_counts();
        let areas: f64 = counts.into_iter().map(f64::from).product();
        if areas > f64::from(MAX_AREAS) {
            let size = self.area_size;
            checker.report(
                "area_size",
                format_args!("{size} makes more than {MAX_AREAS} areas; use larger ones"),
            );
        }
        Some(counts)
    }
}

impl Blueprint {
    pub fn check(&self, checker: &mut Checker) {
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
        if let Some(damage) = self.expiry_damage {
            checker.non_negative("expiry_damage", damage);
        }
    }
}
