//! The root of the settings: its builders, and the check of the whole.

use super::amount::Amount;
use super::extras::{Extras, Ramp, Ring};
use super::learning::Learning;
use super::limits::MAX_AMOUNT;
use super::motion::{Heading, TargetMotion};
use super::response::TargetResponse;
use super::tables::{
    Activation, Blueprint, CentreRule, Deactivation, Destruction, Difficulty, Recency, SpawnSpread,
    SpawnTime, Spawning, TargetTrigger, Volume,
};
use crate::base::setters::setters;
use crate::base::{Checker, Error};
use crate::rules::Team;
use crate::world::Key;

/// Above every entity id, which is the key of an entity that has none.
const DEFAULT_FIRST_KEY: u64 = 1 << 32;

/// How a [`Director`](crate::Director) places, activates and removes its targets.
///
/// It is checked by [`Director::new`](crate::Director::new). With serde, it is the `[director]` table of a file.
#[derive(Clone, Debug, PartialEq, Hash)]
#[must_use]
pub struct DirectorSettings {
    pub(crate) seed: u64,
    pub(crate) first_key: Option<u64>,
    pub(crate) prefer_centre: CentreRule,
    pub(crate) volume: Volume,
    pub(crate) target: Blueprint,
    pub(crate) spawning: Spawning,
    pub(crate) activation: Activation,
    pub(crate) deactivation: Deactivation,
    pub(crate) destruction: Destruction,
    pub(crate) recent: Recency,
    pub(crate) difficulty: Difficulty,
    pub(crate) learner: Option<Learning>,
    pub(crate) extras: Extras,
}

impl DirectorSettings {
    /// A volume of at most `size` about `centre`, along the world's axes, divided into cubes of `area_size`.
    ///
    /// A side of 0 makes it a wall or a floor. There can be up to 16,777,216 areas.
    pub fn new(centre: impl Into<[f32; 3]>, size: impl Into<[f32; 3]>, area_size: f32) -> Self {
        let (centre, size) = (centre.into().into(), size.into().into());
        Self {
            seed: 0,
            first_key: None,
            prefer_centre: CentreRule::Never,
            volume: Volume { centre, size, smallest_size: None, area_size, spread: SpawnSpread::Whole },
            target: Default::default(),
            spawning: Default::default(),
            activation: Default::default(),
            deactivation: Default::default(),
            destruction: Default::default(),
            recent: Default::default(),
            difficulty: Default::default(),
            learner: None,
            extras: Extras::default(),
        }
    }

    setters! {
        /// The seed of every random choice; 0 by default.
        seed(seed: u64);
        /// The [`Key`] of the first target; the rest count up from it. 2^32 by default.
        first_key(key: u64);
        /// When the centre comes before the learner and before chance; never by default.
        prefer_centre(rule: CentreRule);
        /// The volume's size at difficulty 0, from which it grows to its full size. By default it never changes.
        smallest_size(size: impl Into<[f32; 3]>) => volume.smallest_size = Some(size.into().into());
        /// Where in the volume targets go; anywhere by default.
        spread(spread: SpawnSpread) => volume.spread;
        /// Spawns only where the nearest of the [`players`](crate::Beat::players) is from `min` to `max` away.
        ///
        /// [The manual](crate::topics::director#a-horde-round-the-players) has an example.
        ring(min: f32, max: f32) => extras.ring = Some(Ring { min, max });
        /// Spawns only in the part of the [`ring`](Self::ring) that is just outside the [`cameras`](crate::Beat::cameras).
        ///
        /// `margin` is [in half-screens](crate::topics::director#keys).
        off_screen_margin(margin: f32) => extras.off_screen_margin;
        /// Lets a target hold its area only while its centre is in it, so that targets can outnumber areas; not by default.
        free_vacated_areas(free: bool) => extras.free_vacated_areas;
        /// The radius of a new target's [`Body`](crate::Body); 0.5 by default.
        radius(radius: impl Into<Amount>) => target.radius;
        /// A new target's health; 100 by default.
        health(health: impl Into<Amount>) => target.health;
        /// The targets' team; none by default.
        team(team: Team) => target.team;
        /// Whether selectors can pick a target before its first activation; not by default.
        targetable(targetable: bool) => target.targetable;
        /// Whether a new target has the tag `immune`, and so gets back any health it is hit for; not by default.
        immune(immune: bool) => target.immune;
        /// A new target's speed, in world units a second; 0 by default.
        speed(speed: impl Into<Amount>) => target.speed;
        /// A new target's direction of travel; random by default.
        heading(heading: Heading) => target.heading;
        /// How targets are moved; by default they bounce about the volume.
        motion(motion: TargetMotion) => target.motion;
        /// The time from activation to expiry. By default targets never expire.
        lifespan_seconds(seconds: f64) => target.lifespan_seconds;
        /// The health that a target loses when it expires; by default all that it has.
        expiry_damage(damage: f32) => target.expiry_damage;
        /// The most targets that exist at once; by default, one for each area.
        max_targets(max: u32) => spawning.max;
        /// Lets a beat spawn more targets than it can activate; not by default.
        spawn_without_activation(allowed: bool) => spawning.without_activation;
        /// Keeps new targets out of the walls and obstacles of the [`SightGrid`](crate::SightGrid); on by default.
        avoid_blocked_ground(avoid: bool) => spawning.avoid_blocked_ground;
        /// Keeps new targets' centres this far from the [`players`](crate::Beat::players); 0 by default.
        min_player_distance(distance: f32) => spawning.min_player_distance;
        /// Places targets only where none of the [`players`](crate::Beat::players) sees their centre; not by default.
        hidden_from_players(hidden: bool) => spawning.hidden_from_players;
        /// The activations on each beat. By default as many as it is asked to spawn, or 1 if all spawn at the start.
        activate_each_beat(count: u32) => activation.count;
        /// The most targets that are active at once; no limit by default.
        max_active(max: u32) => activation.max;
        /// Activates a neighbour of the area activated last, when there is one to be had; not by default.
        bordering(bordering: bool) => activation.bordering;
        /// Activates active targets afresh when no other can be; not by default.
        reactivate(allowed: bool) => activation.reactivate;
        /// What activation does. Unless it says otherwise, the target also becomes targetable and loses immunity.
        on_activation(response: TargetResponse) => activation.response;
        /// Also deactivates a target once it is this much health below what it was activated with.
        deactivate_on_health_lost(health: f32) => deactivation.health_lost;
        /// What deactivation does. Unless it says otherwise, the target also stops being targetable.
        on_deactivation(response: TargetResponse) => deactivation.response;
        /// Keeps an area recent for this long. Without this or [`max_recent`](Self::max_recent), none is kept.
        recent_seconds(seconds: f64) => recent.seconds;
        /// Keeps areas recent, and forgets the oldest when there are more than this.
        max_recent(max: u32) => recent.max;
        /// Raises difficulty from 0 to 1 between these times on the director's clock, in place of the streak.
        difficulty_seconds(start: f64, full: f64) => extras.difficulty_seconds = Some(Ramp { start, full });
        /// How much of the streak a miss takes away; all of it by default.
        miss_penalty(hits: u32) => difficulty.miss_penalty;
        /// What radii are multiplied by at difficulty 1, in proportion below that; 1 by default.
        difficulty_target_scale(scale: f32) => difficulty.target_scale;
        /// Learns where the player misses, and sends targets there. Off by default.
        learner(learning: Learning);
    }

    /// Asks for this many targets on every beat. The default is 1.
    pub fn spawn_each_beat(mut self, count: u32) -> Self {
        (self.spawning.when, self.spawning.count) = (SpawnTime::EachBeat, count);
        self
    }

    /// Asks for this many targets on the first beat, whether or not they can be activated, and none later.
    pub fn spawn_at_start(mut self, count: u32) -> Self {
        (self.spawning.when, self.spawning.count) = (SpawnTime::AtStart, count);
        self
    }

    /// What deactivates a target; expiry and zero health by default.
    pub fn deactivate_on(mut self, triggers: impl IntoIterator<Item = TargetTrigger>) -> Self {
        self.deactivation.on = triggers.into_iter().collect();
        self
    }

    /// What destroys a target; zero health by default.
    pub fn destroy_on(mut self, triggers: impl IntoIterator<Item = TargetTrigger>) -> Self {
        self.destruction.on = triggers.into_iter().collect();
        self
    }

    /// The streaks of hits between which difficulty rises from 0 to 1; 0 and 20 by default.
    pub fn difficulty_streaks(mut self, start: u32, full: u32) -> Self {
        (self.difficulty.start_streak, self.difficulty.full_streak) = (start, full);
        self
    }

    pub(crate) fn key(&self, serial: u64) -> Key {
        Key(self.first_key.unwrap_or(DEFAULT_FIRST_KEY).wrapping_add(serial))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let mut checker = Checker::at(&["director"]);
        let area_counts = checker.inside("volume", |checker| self.volume.check(checker));
        checker.inside("target", |checker| self.target.check(checker));
        let least = self.spawning.min_player_distance;
        checker.inside("spawning", |checker| checker.non_negative("min_player_distance", least));
        checker.inside("activation", |checker| self.activation.response.check(checker));
        checker.inside("deactivation", |checker| {
            if self.deactivation.on.contains(&TargetTrigger::Deactivation) {
                checker
                    .report("on", "`deactivation` cannot cause itself; use `hit`, `expiry` or `zero_health`");
            }
            if let Some(lost) = self.deactivation.health_lost {
                checker.positive("health_lost", lost);
            }
            self.deactivation.response.check(checker);
        });
        if let Some(time) = self.recent.seconds {
            checker.inside("recent", |checker| checker.seconds("seconds", time));
        }
        checker.inside("difficulty", |checker| {
            let Difficulty { start_streak, full_streak, target_scale, .. } = self.difficulty;
            if full_streak <= start_streak {
                let wanted = format_args!("more than start_streak, {start_streak}");
                checker.refuse("full_streak", full_streak, wanted);
            }
            checker.between("target_scale", target_scale, 0.0, MAX_AMOUNT);
        });
        if let Some(learning) = &self.learner {
            checker.inside("learner", |checker| learning.check(checker, area_counts));
        }
        self.extras.check(&mut checker);
        if self.extras.ring.is_some_and(|ring| ring.min < ring.max && ring.max <= least) {
            let problem = format_args!("{least} rules out the whole ring; use less than `ring.max`");
            checker.inside("spawning", |checker| checker.report("min_player_distance", problem));
        }
        checker.finish()
    }
}
