//! The director itself: the order of a beat and of an update, and what a game can ask.

use std::time::Duration;

use glam::Vec3;
use hecs::{Entity, World};

use super::beat::Beat;
use super::data::DirectorData;
use super::learner::LearnerTable;
use super::report::{DirectedTarget, DirectorReport, SpawnArea};
use super::settings::root::DirectorSettings;
use super::settings::tables::SpawnTime;
use super::targets::activation::activate;
use super::targets::damage::sync_targets;
use super::targets::motion::move_targets;
use super::targets::spawning::spawn;
use super::targets::table::Target;
use crate::base::{Checker, Error};
use crate::world::Setup;

/// Spawns, activates, expires and destroys targets, for horde modes and aim trainers.
///
/// Call [`update`](Self::update) every tick, and [`beat`](Self::beat) whenever the music, a timer or a wave
/// script says so. It holds its settings and its own clock; to save or roll back, keep it beside the world.
///
/// ```
/// # use swarmlock::{hecs::World, prelude::*, topics::director::*};
/// # let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
/// let field = DirectorSettings::new([0.0; 3], [20.0, 20.0, 0.0], 1.0);
/// let mut director = Director::new(field.spawn_each_beat(3)).unwrap();
/// assert_eq!(director.beat(&mut world, &targeting).spawned.len(), 3);
/// ```
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Director(DirectorData);

impl Director {
    /// A director with no targets yet.
    ///
    /// # Errors
    /// Lists every mistake in the settings, with paths that start at `director`.
    pub fn new(settings: DirectorSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self(DirectorData::new(settings)))
    }

    pub(crate) fn run_update(&mut self, world: &mut World, setup: &Setup, dt: Duration) -> DirectorReport {
        self.0.clock.advance(dt);
        let report = sync_targets(&mut self.0, world, setup);
        move_targets(&mut self.0, world, setup, dt);
        self.0.free_vacated_areas();
        report
    }

    pub(crate) fn run_beat(
        &mut self,
        world: &mut World,
        setup: &Setup,
        mut beat: Beat<'_>,
    ) -> DirectorReport {
        let data = &mut self.0;
        let mut report = sync_targets(data, world, setup);
        data.free_vacated_areas();
        let is_first = data.start_beat();

        let DirectorSettings { spawning, activation, .. } = &data.settings;
        let each_beat = spawning.when == SpawnTime::EachBeat;
        let asked = beat.spawn.unwrap_or(if each_beat || is_first { spawning.count } else { 0 });
        let activations = beat.activate.or(activation.count).unwrap_or(if each_beat { asked } else { 1 });
        let left_of = |max: u32, used: usize| max.saturating_sub(used as u32);
        let targets = &data.targets.list;
        let active = targets.iter().filter(|target| target.activity.is_some());
        let vacancies = activation.max.map_or(u32::MAX, |max| left_of(max, active.count()));
        let mut allowed = asked.min(spawning.max.map_or(u32::MAX, |max| left_of(max, targets.len())));
        if each_beat && !spawning.without_activation {
            allowed = allowed.min(activations).min(vacancies);
        }

        report.spawned = spawn(data, world, setup, allowed, &mut beat);
        report.over_limit = asked - allowed;
        report.no_room = allowed - report.spawned.len() as u32;
        report.activated = activate(data, world, setup, activations, vacancies);
        data.free_vacated_areas();
        report
    }

    /// Counts a shot that hit nothing as a miss. If it was meant for one of the director's targets, that
    /// target's area and the learner count it too. Expiries need no reporting.
    pub fn report_miss(&mut self, meant_for: Option<Entity>) {
        self.0.score(meant_for.and_then(|entity| self.0.targets.index_of(entity)), false);
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &DirectorSettings {
        &self.0.settings
    }

    /// Its targets, oldest first.
    pub fn targets(&self) -> impl ExactSizeIterator<Item = DirectedTarget> {
        self.0.targets.list.iter().map(|target| self.describe(target))
    }

    /// One of its targets, and through that its area.
    pub fn target(&self, entity: Entity) -> Option<DirectedTarget> {
        self.0.targets.index_of(entity).map(|index| self.describe(&self.0.targets.list[index]))
    }

    fn describe(&self, target: &Target) -> DirectedTarget {
        let progress = target.activity.zip(self.0.lifespan()).map(|(activity, lifespan)| {
            let age = self.0.clock.now().since(activity.lifespan_start);
            if age < lifespan { age.to_duration().div_duration_f32(lifespan.to_duration()) } else { 1.0 }
        });
        DirectedTarget {
            entity: target.entity,
            area: target.area,
            active: target.activity.is_some(),
            activation_radius: target.activity.map(|activity| activity.radius),
            progress,
        }
    }

    /// The areas along x, y and z. They are numbered from 0, along x first, then y, then z.
    pub fn area_counts(&self) -> [u32; 3] {
        self.0.layout().counts.into()
    }

    /// The area of this number.
    pub fn area(&self, area: u32) -> Option<SpawnArea> {
        let (layout, targets) = (self.0.layout(), &self.0.targets);
        let target = targets.index_in(area).map(|index| &targets.list[index]);
        let tally = targets.tallies.get(&area).copied().unwrap_or_default();
        (area < layout.all().count()).then(|| SpawnArea {
            position: layout.anchor(area),
            target: target.map(|target| target.entity),
            activated: target.is_some_and(|target| target.activity.is_some()),
            recent: targets.is_recent(area),
            hits: tally.hits,
            misses: tally.misses,
            region: self.0.regions().map(|regions| regions.of(area)),
        })
    }

    /// The next area in a direction, of which only the signs count: `[1, 0, -1]` is diagonal. `None` beyond
    /// the largest volume.
    pub fn neighbour(&self, area: u32, direction: [i32; 3]) -> Option<u32> {
        let layout = self.0.layout();
        (area < layout.all().count()).then(|| layout.neighbour(area, direction.into()))?
    }

    /// The lowest and highest corners of the present volume, which each beat updates.
    pub fn volume(&self) -> (Vec3, Vec3) {
        self.0.corners().into()
    }

    /// The run of hits, less what misses have taken from it.
    pub fn streak(&self) -> u32 {
        self.0.streak
    }

    /// From 0 to 1, as the game has set it, or else as time passes or the streak grows.
    pub fn difficulty(&self) -> f32 {
        self.0.difficulty()
    }

    /// Holds the difficulty at a value from 0 to 1. `None` gives it back to the clock or the streak.
    ///
    /// # Errors
    /// The value is not from 0 to 1.
    pub fn set_difficulty(&mut self, difficulty: Option<f32>) -> Result<(), Error> {
        if let Some(value) = difficulty {
            let mut checker = Checker::at(&["director"]);
            checker.between("difficulty", value, 0.0, 1.0);
            checker.finish()?;
        }
        if difficulty.is_some() || self.0.difficulty.is_some() {
            self.0.extend(difficulty);
        }
        Ok(())
    }

    /// What the learner has learnt, if there is one.
    pub fn learner_table(&self) -> Option<&LearnerTable> {
        self.0.table.as_ref()
    }

    /// Carries on from what was learnt before, as in the player's last game.
    ///
    /// # Errors
    /// There is no learner, or the table is damaged or has other regions.
    pub fn set_learner_table(&mut self, table: LearnerTable) -> Result<(), Error> {
        let missing = || Error::at(&["director", "learner"], "there is no learner; add one to the settings");
        table.check(self.0.regions().ok_or_else(missing)?)?;
        self.0.table = Some(table);
        Ok(())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Director {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::saved::load(deserializer).map(Self)
    }
}
