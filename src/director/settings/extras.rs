//! The settings that format version 1 lacked: rings, freeing areas, and difficulty by time.

use std::hash::{Hash, Hasher};

use super::limits::MAX_AMOUNT;
use crate::base::{Checker, HashFloats, Time, impl_hash};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Extras {
    pub ring: Option<Ring>,
    pub off_screen_margin: Option<f32>,
    pub free_vacated_areas: bool,
    pub difficulty_seconds: Option<Ramp>,
}

/// The least and greatest distance from a new target to the nearest player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Ring {
    #[cfg_attr(feature = "serde", serde(default))]
    pub min: f32,
    pub max: f32,
}

impl_hash!(Ring { floats: min, max });

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Ramp {
    #[cfg_attr(feature = "serde", serde(default))]
    pub start: f64,
    pub full: f64,
}

impl_hash!(Ramp { floats: start, full });

impl Ramp {
    pub fn at(self, now: Time) -> f32 {
        let seconds = now.since(Time::default()).to_duration().as_secs_f64();
        ((seconds - self.start) / (self.full - self.start)).clamp(0.0, 1.0) as f32
    }
}

/// Hashes to nothing while unused, so that other checksums stay as they were.
impl Hash for Extras {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.is_used() {
            let Self { ring, off_screen_margin, free_vacated_areas, difficulty_seconds } = self;
            (ring, free_vacated_areas, difficulty_seconds).hash(state);
            off_screen_margin.hash_floats(state);
        }
    }
}

impl Extras {
    pub fn is_used(&self) -> bool {
        *self != Self::default()
    }

    pub fn check(&self, checker: &mut Checker) {
        if let Some(Ring { min, max }) = self.ring {
            checker.inside("ring", |checker| {
                checker.between("min", min, 0.0, MAX_AMOUNT);
                if max <= min {
                    checker.refuse("max", max, format_args!("more than min, {min}"));
                } else {
                    checker.between("max", max, 0.0, MAX_AMOUNT);
                }
            });
        }
        if let Some(margin) = self.off_screen_margin {
            checker.positive("off_screen_margin", margin);
            if self.ring.is_none() {
                checker.report(
                    "off_screen_margin",
                    "it needs a `ring`, to say how far from the players to look",
                );
            }
        }
        if let Some(Ramp { start, full }) = self.difficulty_seconds {
            checker.inside("difficulty_seconds", |checker| {
                checker.seconds("start", start);
                if full <= start {
                    checker.refuse("full", full, format_args!("more than start, {start}"));
                } else {
                    checker.seconds("full", full);
                }
            });
        }
    }
}
