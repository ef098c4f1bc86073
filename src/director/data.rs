//! All that a director saves and hashes.

use std::hash::{Hash, Hasher};

use glam::Vec3;

use super::areas::cell_box::CellBox;
use super::areas::layout::Layout;
use super::areas::regions::Regions;
use super::learner::LearnerTable;
use super::random::Random;
use super::settings::root::DirectorSettings;
use super::targets::table::TargetTable;
use crate::base::{Added, Clock, ExtendedVersion, Span, impl_hash};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(super) struct DifficultyState {
    /// By the game.
    pub set: Option<f32>,
    /// It sets the present volume, in place of `streak_at_beat`.
    pub at_beat: f32,
}

impl_hash!(DifficultyState { floats: set, at_beat });

/// A director's state, which may have been loaded and not yet checked.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "serde", serde(rename = "Books"))]
pub(super) struct DirectorData {
    /// Extended if it uses the extra settings, or the game has set its difficulty.
    pub version: ExtendedVersion,
    pub settings: DirectorSettings,
    pub clock: Clock,
    #[cfg_attr(feature = "serde", serde(rename = "dice"))]
    pub random: Random,
    #[cfg_attr(feature = "serde", serde(rename = "roster"))]
    pub targets: TargetTable,
    pub table: Option<LearnerTable>,
    pub streak: u32,
    /// It sets the present volume. `None` before the first beat.
    pub streak_at_beat: Option<u32>,
    pub last_spawned: Option<u32>,
    pub last_activated: Option<u32>,
    /// In version 2 alone.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub difficulty: Option<DifficultyState>,
}

impl Hash for DirectorData {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self {
            version: _,
            settings,
            clock,
            random,
            targets,
            table,
            streak,
            streak_at_beat,
            last_spawned,
            last_activated,
            difficulty,
        } = self;
        (settings, clock, random, targets, table, streak, streak_at_beat).hash(state);
        (last_spawned, last_activated, Added(*difficulty)).hash(state);
    }
}

impl DirectorData {
    /// For settings that have been checked.
    pub fn new(settings: DirectorSettings) -> Self {
        let mut data = Self {
            version: ExtendedVersion::of(false),
            clock: Clock::default(),
            random: Random::new(settings.seed),
            targets: TargetTable::default(),
            table: None,
            streak: 0,
            streak_at_beat: None,
            last_spawned: None,
            last_activated: None,
            difficulty: None,
            settings,
        };
        data.table = data.regions().map(LearnerTable::new);
        if data.settings.extras.is_used() {
            data.extend(None);
        }
        data
    }

    pub fn extend(&mut self, set: Option<f32>) {
        self.difficulty = Some(DifficultyState { set, at_beat: self.difficulty_at_beat() });
        self.version = ExtendedVersion::EXTENDED;
    }

    /// Fixes the present volume until the next beat. Returns whether this beat is the first.
    pub fn start_beat(&mut self) -> bool {
        self.difficulty =
            self.difficulty.map(|state| DifficultyState { at_beat: self.difficulty(), ..state });
        self.streak_at_beat.replace(self.streak).is_none()
    }

    fn difficulty_at_beat(&self) -> f32 {
        let by_streak = || self.settings.difficulty.at(self.streak_at_beat.unwrap_or(0));
        self.difficulty.map_or_else(by_streak, |state| state.at_beat)
    }

    /// Does nothing unless the settings ask for it. The result follows from the targets' places, so it is not saved.
    pub fn free_vacated_areas(&mut self) {
        if self.settings.extras.free_vacated_areas {
            let layout = self.layout();
            self.targets.reassign_areas(|target| layout.holds(target.area, target.sphere.centre));
        }
    }

    pub fn layout(&self) -> Layout {
        Layout::new(&self.settings.volume)
    }

    pub fn present(&self) -> CellBox {
        self.layout().present(self.difficulty_at_beat())
    }

    pub fn corners(&self) -> [Vec3; 2] {
        self.layout().corners(self.present())
    }

    pub fn regions(&self) -> Option<Regions> {
        self.settings.learner.map(|learning| Regions::new(learning.regions, &self.layout()))
    }

    pub fn difficulty(&self) -> f32 {
        let by_time = || Some(self.settings.extras.difficulty_seconds?.at(self.clock.now()));
        let set = self.difficulty.and_then(|state| state.set);
        set.or_else(by_time).unwrap_or_else(|| self.settings.difficulty.at(self.streak))
    }

    pub fn lifespan(&self) -> Option<Span> {
        self.settings.target.lifespan_seconds.map(Span::from_seconds)
    }

    /// Counts a hit or a miss toward the streak and, if it was at a target, toward its area and the learner.
    pub fn score(&mut self, index: Option<usize>, is_hit: bool) {
        let penalty = self.settings.difficulty.miss_penalty.unwrap_or(u32::MAX);
        self.streak =
            if is_hit { self.streak.saturating_add(1) } else { self.streak.saturating_sub(penalty) };

        let Some(index) = index else { return };
        let target = &mut self.targets.list[index];
        let tally = self.targets.tallies.entry(target.area).or_default();
        let count = if is_hit { &mut tally.hits } else { &mut tally.misses };
        *count = count.saturating_add(1);

        // Only the first outcome of an activation is learnt from, or a tough target would count as many easy ones.
        let (area, followed) =
            (target.area, target.activity.as_mut().and_then(|activity| activity.followed.take()));
        if let Some((followed, regions)) = followed.zip(self.regions())
            && let Some((table, learning)) = self.table.as_mut().zip(self.settings.learner)
        {
            table.learn(&learning, [regions.of(followed), regions.of(area)], !is_hit);
        }
    }
}
